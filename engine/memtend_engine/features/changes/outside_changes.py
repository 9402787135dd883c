"""What others changed since the user last reviewed a project, and putting a file back as it was then."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from memtend_engine.features.changes.lost_text import unmasked
from memtend_engine.matching.searching import in_focus
from memtend_engine.model import Role, Snapshot, Store
from memtend_engine.model.evidence import Reviewed
from memtend_engine.plans import Change, Edits
from memtend_engine.reading.status import is_live
from memtend_engine.store.index_edits import add_entry, has_entry, leads_to
from memtend_engine.store.memory_edits import delete_memory
from memtend_engine.text.encoding import NotText, decode, merge_bytes
from memtend_engine.text.index import LineKind, parse_index
from memtend_engine.text.lines import insert_lines


class OutsideChange(NamedTuple):
    path: str
    before: bytes | None
    after: bytes | None

    @property
    def kind(self) -> Literal["added", "edited", "deleted"]:
        return "added" if self.before is None else "deleted" if self.after is None else "edited"


def is_new(snapshot: Snapshot, finding_id: str) -> bool:
    reviewed = snapshot.evidence(Reviewed)
    return reviewed is not None and finding_id not in reviewed.finding_ids


def with_own_changes(files: Mapping[str, bytes], changes: Iterable[Change]) -> dict[str, bytes]:
    """The reviewed files as they would be had only the user touched them since."""
    result = dict(files)
    for change in changes:
        seen = unmasked(result[change.path], change.before) if change.path in result else None
        if change.after is None:
            result.pop(change.path, None)
        elif change.moved_from and change.moved_from not in result:
            continue  # an agent's new file is still news under another name
        elif change.before is None or seen == change.before:
            result[change.path] = change.after
        elif seen is not None and (merged := merge_bytes(change.before, change.after, seen)) is not None:
            result[change.path] = merged
        elif seen is not None:
            result[change.path] = _without_removed_lines(seen, change.before, change.after)
    return result


def still_overwritten(texts: Iterable[tuple[str, bytes]], changes: Iterable[Change]) -> tuple[tuple[str, bytes], ...]:
    """An overwritten text follows its file's renaming, and ends when the user restores it or deletes the file."""
    for change in changes:
        moved = [(change.path if path == change.moved_from else path, raw) for path, raw in texts]
        after = change.after
        texts = [(p, raw) for p, raw in moved if p != change.path or after not in (None, unmasked(raw, after))]
    return tuple(texts)


def _without_removed_lines(seen: bytes, before: bytes, after: bytes) -> bytes:
    """Where our change and an agent's overlap, what we cut must still not count as the agent's cut."""
    if len(after) >= len(before):
        return seen
    removed = set(before.splitlines()).difference(after.splitlines())
    return b"".join(line for line in seen.splitlines(keepends=True) if line.rstrip(b"\r\n") not in removed)


def outside_changes(snapshot: Snapshot, files: Mapping[str, bytes], gone: Iterable[str]) -> list[OutsideChange]:
    """Deletions first, since they are the easiest to miss."""
    changes = [OutsideChange(path, files[path], None) for path in gone]
    changes += [
        OutsideChange(path, files.get(path), document.raw)
        for path, document in snapshot.documents.items()
        if files.get(path) != document.raw and not document.read_error and not document.store.is_inherited
    ]
    order = ("deleted", "edited", "added")
    return sorted((c for c in changes if in_focus(snapshot, c.path)), key=lambda c: (order.index(c.kind), c.path))


def renames(changes: Sequence[OutsideChange]) -> dict[str, str]:
    """For each deleted file whose very text was added under another name, that name."""
    added = {change.after: change.path for change in changes if change.before is None and change.after}
    return {c.path: added[c.before] for c in changes if c.after is None and c.before and c.before in added}


def restore(edits: Edits, change: OutsideChange, reviewed: dict[str, bytes]) -> None:
    """A deleted memory gets its index line back too, and an added one loses its own."""
    path = change.path
    if change.before is None:
        delete_memory(edits, path)
    elif edits.find(path):
        edits.write_bytes(path, change.before)
    else:
        new = edits.snapshot.new_document(path, change.before)
        if twin := next((d for d in edits.snapshot.documents.values() if d.raw == new.raw and d.raw), None):
            edits.note(f"{edits.short(twin.path)} has the same text, so there will be two copies.")
        edits.open(path)
        edits.create(path, new.raw, new.role, new.store)
        index = edits.find(new.store.index_path)
        if new.role is Role.MEMORY and index and not index.problem and not has_entry(edits, path):
            _restore_entry(edits, path, new.store, reviewed.get(index.path, b""))
            # It was written after the review, so its line may be in no copy of the index.
            if path not in reviewed and not has_entry(edits, path) and is_live(edits.result(), new):
                add_entry(edits, path)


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
