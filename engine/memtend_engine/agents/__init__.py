"""What memtend does inside an agent's own loop: the hook, its installer, and the tools of the MCP server."""
