"""What memtend did, and what others changed."""
