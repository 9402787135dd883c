"""Our own files under the user's state and cache folders."""
