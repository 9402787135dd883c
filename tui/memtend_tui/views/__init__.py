"""One file or folder to a view. No view imports another."""
