"""Operations, each composed in memory on an `Edits`."""
