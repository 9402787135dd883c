"""The few widgets that every view is made of."""
