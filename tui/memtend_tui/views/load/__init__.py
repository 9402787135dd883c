"""What each harness loads."""
