"""One view to a file. The shell imports and mounts each when it is first opened."""
