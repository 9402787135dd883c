"""One operation that archives or restores any mix of whole memories and an agent's patterns."""

from collections.abc import Sequence

from memtend_engine.features.lifecycle.holdings import holding_at
from memtend_engine.features.lifecycle.stages import archiving_entries, restoring
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.archive import archiving, unarchiving
from memtend_engine.text.words import counted


def filing_away(
    snapshot: Snapshot,
    places: Sequence[tuple[Document, int | None]],
    reason: str = "",
    *,
    restore: bool = False,
    category: str = "",
) -> Intent:
    """A subagent's memory is also one of its patterns, and keeps the reason that it is given."""

    def is_pattern(document: Document) -> bool:
        return document.role is Role.AGENT or (document.store.is_subagent and bool(reason or restore))

    patterns = [holding_at(snapshot, document, line) for document, line in places if is_pattern(document)]
    paths = [document.path for document, _ in places if not is_pattern(document)]
    if restore:
        intents = [restoring(entry, category) for entry in patterns] + ([unarchiving(paths)] if paths else [])
    else:
        intents = ([archiving_entries(patterns, reason)] if patterns else []) + ([archiving(paths)] if paths else [])
    if len(intents) == 1 and not (paths and reason):
        return intents[0]

    def edit(edits: Edits) -> None:
        for intent in intents:
            intent.edit(edits)

    title = (
        intents[0].title
        if len(intents) == 1
        else f"{'Restore' if restore else 'Archive'} {counted(len(places), 'entry')}"
    )
    return Intent(f"{title} ({reason})" if reason else title, edit, kind="restore" if restore else "archive")
