"""Actions that work in any view: one to a file, named after the action, with `async def run(shell)`."""
