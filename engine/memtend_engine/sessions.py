"""Recording that a session confirmed a pattern or a memory."""

from memtend_engine.disk.state.confirmations import record_confirmation
from memtend_engine.errors import Refusal
from memtend_engine.model.confirmations import confirmation_key
from memtend_engine.model.document import Document
from memtend_engine.model.snapshot import Snapshot

_LONGEST_ID = 200


def confirm_in_session(snapshot: Snapshot, document: Document, pattern: str, session: str) -> bool:
    """`pattern` is empty for a whole memory. Returns whether this session had not confirmed it before."""
    if not 0 < len(session.strip()) <= _LONGEST_ID:
        raise Refusal(f"A session's id has 1 to {_LONGEST_ID} characters")
    key = confirmation_key(snapshot.project.short(document.path), pattern)
    return record_confirmation(snapshot.project, key, session.strip(), snapshot.today.isoformat())
