"""Recording that a memory still holds."""

from memtend_engine.errors import Refusal
from memtend_engine.model.document import KNOWLEDGE
from memtend_engine.model.edits import Edits, Intent
from memtend_engine.text.header_edit import set_field


def verify_memory(edits: Edits, path: str) -> None:
    """Write today's date as `verified`, beside the type, which restarts the memory's age."""
    document = edits.document(path)
    if document.role not in KNOWLEDGE:
        raise Refusal(f"{edits.short(path)} is not a memory, so it has no age to renew")
    if document.store.harness == "hermes":
        raise Refusal(f"{edits.short(path)} is in a format that has no place for a date")
    kind = document.header.field("type")
    today = edits.snapshot.today.isoformat()
    edits.write(path, set_field(document.text, "verified", today, nested=bool(kind and kind.parent)))


def verifying(path: str) -> Intent:
    return Intent(f"Mark {path.rpartition('/')[2]} as still true", lambda edits: verify_memory(edits, path))
