"""The one path that changes a user's files: guards, journal, apply and undo."""
