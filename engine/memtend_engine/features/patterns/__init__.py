"""The lessons that each agent keeps, and their promotion to the whole project."""
