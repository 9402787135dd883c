"""The index: its size, its order, and whether it reaches every memory."""
