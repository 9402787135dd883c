"""Released import paths, kept for programs that were written against them."""
