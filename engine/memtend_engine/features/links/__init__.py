"""Links between memories: the graph, broken links and renaming."""
