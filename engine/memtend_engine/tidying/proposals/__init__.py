"""Changes that the user's agent proposes. They are untrusted input, and only the user applies them."""
