"""Archiving whichever files the user has selected, as one operation."""

from collections.abc import Sequence

from memtend_engine.errors import Refusal
from memtend_engine.model import Document
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.archive import archiving, require_archivable, unarchiving
from memtend_engine.store.customs import is_put_away
from memtend_engine.text.words import counted


def can_archive(document: Document) -> bool:
    try:
        require_archivable(document)
    except Refusal:
        return False
    return True


def archiving_selected(selected: Sequence[Document]) -> Intent:
    """If all of them are in the archive already, this brings them back instead."""
    if all(map(is_put_away, selected)):
        return unarchiving([document.path for document in selected])
    paths = [document.path for document in selected if can_archive(document)]
    if not paths:
        require_archivable(selected[0])
    intent = archiving(paths)

    def edit(edits: Edits) -> None:
        intent.edit(edits)
        if left := len(selected) - len(paths):
            edits.note(f"Left {counted(left, 'file')} alone: only a memory or page outside the archive can go there.")

    return Intent(intent.title, edit, kind=intent.kind)
