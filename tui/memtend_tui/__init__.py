"""The app and the commands: two faces on `memtend_engine`."""
