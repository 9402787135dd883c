"""Saying so when a move takes text that only its owner can read into a file that git shares."""

from memtend_engine.model import Role, Snapshot, is_within
from memtend_engine.model.repository import Repository
from memtend_engine.plans import Edits
from memtend_engine.text.words import listed


def _is_personal(snapshot: Snapshot, path: str) -> bool:
    """Outside the project, or under a name that harnesses keep for one person's own files."""
    name = snapshot.project.short(path)
    return not is_within(path, snapshot.project.root) or ".local." in name or "memory-local/" in name


def note_if_published(edits: Edits, origin: str, home: str) -> None:
    """Call it once the text that stood at `origin` has been written to `home`."""
    snapshot = edits.snapshot
    old = edits.original(origin)
    if old is None or not snapshot.project.in_git or _is_personal(snapshot, home):
        return
    repository = snapshot.evidence(Repository)
    committed = repository.written if repository else {}
    if _is_personal(snapshot, old.real):
        state = "private to you"
    elif committed and old.role is Role.MEMORY and old.path not in committed:
        state = "not in git as it stands"
    else:
        return
    shared = [
        edits.short(document.path)
        for document in edits.written()
        if document.store != old.store or old.role is Role.INSTRUCTIONS
        if not _is_personal(snapshot, document.real)
    ]
    if shared:
        edits.note(
            f"{old.file_name} is {state}. Its text goes into {listed(shared, 1)}, "
            "which everyone with the repository can read once you commit."
        )
