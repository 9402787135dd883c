"""What others changed since the user last reviewed a project."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from memtend_engine.model import Change, Snapshot
from memtend_engine.store.search import in_focus
from memtend_engine.text.encoding import merge_bytes


class Reviewed(NamedTuple):
    """When the last review was, and the findings that stood then."""

    time: float
    finding_ids: frozenset[str]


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
        seen = result.get(change.path)
        if change.after is None:
            result.pop(change.path, None)
        elif change.moved_from and change.moved_from not in result:
            continue  # an agent's new file is still news under another name
        elif change.before is None or seen == change.before:
            result[change.path] = change.after
        elif seen is not None and (merged := merge_bytes(change.before, change.after, seen)) is not None:
            result[change.path] = merged
    return result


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
