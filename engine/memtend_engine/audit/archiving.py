"""Archiving whichever files the user has selected, as one operation."""

from collections.abc import Sequence

from memtend_engine.errors import Refusal
from memtend_engine.model import Document, Edits, Intent, Role
from memtend_engine.store.archive import archive_memory, unarchive_memory
from memtend_engine.store.status import ARCHIVE_FOLDER
from memtend_engine.text.words import counted

ARCHIVABLE = (Role.MEMORY, Role.PAGE, Role.NOTE)


def _is_put_away(document: Document) -> bool:
    return f"{document.folder}/".startswith(f"{document.store.path}/{ARCHIVE_FOLDER}/")


def archiving_selected(selected: Sequence[Document]) -> Intent:
    """If all of them are in the archive folder already, this brings them back instead."""
    memories = [document for document in selected if document.role in ARCHIVABLE]
    if not memories:
        raise Refusal(f"Only memories and wiki pages can be archived, and {selected[0].label} is neither.")
    live = [memory for memory in memories if not _is_put_away(memory)]
    verb, move, moved = ("Archive", archive_memory, live) if live else ("Bring back", unarchive_memory, memories)

    def edit(edits: Edits) -> None:
        for memory in moved:
            edits.settle()
            move(edits, memory.path)
        if left := len(selected) - len(moved):
            edits.note(f"Left {counted(left, 'file')} alone: only a memory outside the archive can be archived.")

    return Intent(f"{verb} {counted(len(moved), 'memory') if moved[1:] else moved[0].file_name}", edit, kind="archive")
