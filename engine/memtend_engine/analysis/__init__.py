"""Questions answered from a snapshot alone."""
