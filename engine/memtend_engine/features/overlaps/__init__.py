"""What is said twice or said both ways: duplicates, conflicts and merging."""
