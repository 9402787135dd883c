"""Facts about a snapshot that need more than its own files: git, transcripts, our state.

Each module defines `gather(snapshot, reader)`. What it returns, unless None, is found again by
its type with `snapshot.evidence(Type)`. Gathering runs after the first screen is drawn.
"""
