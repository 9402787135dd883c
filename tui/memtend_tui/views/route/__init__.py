"""The routing wizard."""
