"""Comparing texts: one reading of negation and numbers, one set of scores, and one search for candidates."""
