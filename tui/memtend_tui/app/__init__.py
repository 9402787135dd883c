"""The window: it mounts the views and routes the keys."""
