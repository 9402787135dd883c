"""Finding the recovery baseline: the pinned memory that says which ledger rows to distrust."""

from memtend_engine.model.document import Document, Role
from memtend_engine.model.snapshot import Snapshot

OPENING = "<!-- memtend:baseline "


def is_baseline(document: Document) -> bool:
    return OPENING in document.text and any(line.startswith(OPENING) for line in document.lines)


def find_baseline(snapshot: Snapshot) -> Document | None:
    return next(filter(is_baseline, snapshot.with_role(Role.MEMORY)), None)
