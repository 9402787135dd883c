"""The work order from which an agent writes proposals."""
