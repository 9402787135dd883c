"""The memories in load order, and the editor."""
