"""One rule to a file, named after it."""
