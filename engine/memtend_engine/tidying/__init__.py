"""Work that draws on several features at once: the sweep, and an agent's proposals."""
