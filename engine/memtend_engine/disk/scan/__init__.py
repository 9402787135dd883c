"""Finding a project's stores and reading them into a snapshot."""
