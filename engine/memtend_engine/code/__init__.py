"""Reading source code and manifests: what they define, and which files are the project's own."""
