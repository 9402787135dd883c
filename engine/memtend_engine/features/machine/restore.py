"""Putting a file back as it was at the last review."""

from memtend_engine.features.machine.outside_changes import OutsideChange
from memtend_engine.model import Edits, Role, Store, StoreKind, is_within
from memtend_engine.store.index_edits import add_entry, has_entry, leads_to
from memtend_engine.store.memory_edits import delete_memory
from memtend_engine.text.encoding import NotText, decode
from memtend_engine.text.index import LineKind, parse_index
from memtend_engine.text.lines import insert_lines

_ROLES = {
    StoreKind.FACTS: Role.MEMORY,
    StoreKind.WIKI: Role.PAGE,
    StoreKind.NOTES: Role.NOTE,
    StoreKind.AGENT: Role.AGENT,
}


def restore(edits: Edits, change: OutsideChange, reviewed: dict[str, bytes]) -> None:
    """A deleted memory gets its index line back too, and an added one loses its own."""
    path = change.path
    if change.before is None:
        delete_memory(edits, path)
    elif edits.find(path):
        edits.write_bytes(path, change.before)
    else:
        store = _store_of(edits, path)
        is_index = store.kind is StoreKind.FACTS and path == store.index_path
        edits.open(path)
        edits.create(path, change.before, Role.INDEX if is_index else _ROLES.get(store.kind, Role.INSTRUCTIONS), store)
        index = edits.find(store.index_path)
        if (
            store.kind is StoreKind.FACTS
            and not is_index
            and index
            and not index.problem
            and not has_entry(edits, path)
        ):
            _restore_entry(edits, path, store, reviewed.get(store.index_path, b""))


def _store_of(edits: Edits, path: str) -> Store:
    holders = [store for store in edits.snapshot.stores if is_within(path, store.path)]
    folder = path.rpartition("/")[0]
    return max(holders, key=lambda store: len(store.path), default=Store(folder, StoreKind.NOTES, edits.short(folder)))


def _restore_entry(edits: Edits, path: str, store: Store, old_index: bytes) -> None:
    index = edits.document(store.index_path)
    try:
        old = parse_index(decode(old_index))
    except NotText:
        add_entry(edits, path)
        return
    for n, line in enumerate(old):
        if line.kind is LineKind.ENTRY and line.links and leads_to(edits, index, line.links[0], path):
            numbers = {text: number for number, text in enumerate(index.lines, 1) if text.strip()}
            below = next((numbers[other.text] for other in old[n + 1 : n + 2] if other.text in numbers), None)
            above = next((numbers[other.text] for other in reversed(old[:n]) if other.text in numbers), 0)
            edits.write(index.path, insert_lines(index.text, below or above + 1, [line.text]))
            return
