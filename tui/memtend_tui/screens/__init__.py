"""Dialogs. Each returns a typed answer."""
