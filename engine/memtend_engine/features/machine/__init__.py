"""Stores across the machine: stranded ones, shared preferences, and changes since the last review."""
