"""Duplicates and conflicts."""
