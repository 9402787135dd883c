"""The command line. It imports the app only to open it."""
