"""The faces that a harness talks to: the hook on standard input, and the MCP server."""
