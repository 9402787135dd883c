"""The link graph, linking and renaming."""
