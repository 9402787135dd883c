"""The commands, grouped by feature. NAME is `run_NAME`, whose docstring is its help, and `add_NAME_arguments`."""
