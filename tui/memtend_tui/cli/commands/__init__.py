"""One command to a file, named after it.

The module's docstring is the command's help. It defines `configure(parser)` and `run(arguments)`,
which returns the exit status.
"""
