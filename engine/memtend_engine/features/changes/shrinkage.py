"""Stores and files that lost a quarter of their text outside memtend."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memtend_engine.features.changes.lost_text import is_quarter
from memtend_engine.features.changes.outside_changes import OutsideChange
from memtend_engine.model import Snapshot, Store, StoreKind


class Shrunk(NamedTuple):
    """`path` is a store's or a file's. `changes` are those that took text away, the largest first."""

    path: str
    size: int
    lost: int
    changes: tuple[OutsideChange, ...]


class Shrinkage(NamedTuple):
    found: tuple[Shrunk, ...]
    reviewed: Mapping[str, bytes]
    """Those files at the last review, and their indexes, from which a restored memory gets its entry back."""


def shrinkage(snapshot: Snapshot, changes: Sequence[OutsideChange], earlier: Mapping[str, bytes]) -> Shrinkage | None:
    """Text that only moved to another file is not lost. One deleted file counts only towards its store."""
    smaller = [change for change in changes if len(change.before or b"") > len(change.after or b"")]
    if not smaller:
        return None
    kept = {line.strip() for document in snapshot.documents.values() for line in document.raw.splitlines()}
    lost = {change.path: _lost_bytes(change, kept) for change in smaller}
    by_store: dict[Store, list[OutsideChange]] = {}
    for change in sorted(changes, key=lambda change: -lost.get(change.path, 0)):
        by_store.setdefault(_store_of(snapshot, change.path), []).append(change)
    found = []
    for store, own in by_store.items():
        cuts = tuple(change for change in own if lost.get(change.path))
        shrunk_by = sum(len(change.before or b"") - len(change.after or b"") for change in own)
        size = shrunk_by + sum(len(document.raw) for document in snapshot.members(store))
        total = min(shrunk_by, sum(lost[change.path] for change in cuts))
        is_about_one_file = len(cuts) == 1 and cuts[0].after is not None
        if is_quarter(total, size) and not is_about_one_file and store.kind is not StoreKind.INSTRUCTIONS:
            found.append(Shrunk(store.path, size, total, cuts))
            continue
        for change in cuts:
            if change.after is not None and is_quarter(lost[change.path], size := len(change.before or b"")):
                found.append(Shrunk(change.path, size, lost[change.path], (change,)))
    needed = [*(store.index_path for store in by_store), *(c.path for shrunk in found for c in shrunk.changes)]
    return Shrinkage(tuple(found), {path: earlier[path] for path in needed if path in earlier}) if found else None


def _lost_bytes(change: OutsideChange, kept: set[bytes]) -> int:
    """All that it shrank by, less its share of text that stands elsewhere."""
    before, after = change.before or b"", change.after or b""
    still_there = {line.strip() for line in after.splitlines()}
    removed = [line for line in map(bytes.strip, before.splitlines()) if line not in still_there]
    gone = sum(len(line) for line in removed if line not in kept)
    # Lines of a header recur in every memory, so a little that is found elsewhere has not moved there.
    return len(before) - len(after) if 2 * gone >= sum(map(len, removed)) > 0 else min(gone, len(before) - len(after))


def _store_of(snapshot: Snapshot, path: str) -> Store:
    if document := snapshot.documents.get(path):
        return document.store
    store, folder = snapshot.new_document(path, b"").store, path.rpartition("/")[0]
    # A store that has lost its last file is no longer in the snapshot.
    is_gone = store.kind is StoreKind.INSTRUCTIONS and "memor" in snapshot.project.short(folder).lower()
    return Store(folder, StoreKind.NOTES, snapshot.project.short(folder)) if is_gone else store
