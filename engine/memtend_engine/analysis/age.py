"""How old a memory is."""

from memtend_engine.model.document import Document
from memtend_engine.model.snapshot import Snapshot

DAY = 86_400


def changed_at(snapshot: Snapshot, document: Document) -> float:
    return document.mtime


def age_days(snapshot: Snapshot, document: Document) -> int:
    return max(0, int((snapshot.now - changed_at(snapshot, document)) // DAY))
