"""Facts about a snapshot that need more than its own files: git, transcripts, our state.

Each module defines `gather(snapshot, reader)`. What it returns, unless None, is found again by
its type with `snapshot.evidence(Type)`. A module that sets `QUICK = True` runs with every scan;
the others run after the first findings are on screen.
"""
