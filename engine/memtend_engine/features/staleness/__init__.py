"""Memories and status rows that the repository has overtaken."""
