"""Putting a memory away in its store's archive folder, and bringing it back. Links follow it both ways."""

from memtend_engine.errors import Refusal
from memtend_engine.model import Edits, joined
from memtend_engine.store.index_edits import add_entry, has_entry, remove_entries
from memtend_engine.store.relink import retarget_links
from memtend_engine.store.status import ARCHIVE_FOLDER, is_retired


def archive_memory(edits: Edits, path: str) -> str:
    """Returns its new path."""
    remove_entries(edits, path)
    return _move(edits, path, joined(edits.document(path).store.path, ARCHIVE_FOLDER))


def unarchive_memory(edits: Edits, path: str) -> str:
    memory = edits.document(path)
    if memory.folder == memory.store.path or not is_retired(edits.snapshot, memory):
        raise Refusal(f"{edits.short(path)} is not in an archive folder")
    restored = _move(edits, path, memory.store.path)
    if not has_entry(edits, restored):
        add_entry(edits, restored)
    return restored


def _move(edits: Edits, path: str, folder: str) -> str:
    target = edits.free_path(folder, edits.document(path).stem)
    edits.move(path, target)
    retarget_links(edits, path, target)
    return target
