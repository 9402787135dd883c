"""Questions that any view can ask. Each returns a typed answer."""
