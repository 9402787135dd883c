"""Faults inside one file: its header, its encoding, its secrets and its shape."""
