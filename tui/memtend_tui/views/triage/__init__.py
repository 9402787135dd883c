"""The queue of findings."""
