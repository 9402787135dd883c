"""Where a new fact belongs, and filing it there."""
