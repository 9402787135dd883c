"""The edge: the only code that touches files, git or the clock."""
