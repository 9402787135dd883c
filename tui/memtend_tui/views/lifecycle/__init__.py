"""Per-agent patterns, and who owns the instructions."""
