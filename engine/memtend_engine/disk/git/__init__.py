"""Asking git about the project, in batches, with answers cached by commit."""
