"""Load: what a fresh agent gets, and moving out of it what can wait."""
