"""The user's word that a memory still holds, and the findings that this settles."""

from memtend_engine.audit.choices import dismissal
from memtend_engine.audit.registry import has_tag
from memtend_engine.audit.report import Report
from memtend_engine.findings import Finding, Tag
from memtend_engine.model import KNOWLEDGE, Document, Role
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.memory_edits import verify_memory, verifying


def stale_at(report: Report, document: Document, line: int) -> list[Finding]:
    return [f for f in report.findings if (f.path, f.line) == (document.path, line) and has_tag(f, Tag.STALE)]


def still_true(report: Report, document: Document, overruled: list[Finding]) -> tuple[Intent, list[str]]:
    """Dates the memory today and dismisses `overruled`. The ids are of the findings that go with that."""

    def edit(edits: Edits) -> None:
        if overruled:
            dismissal(report.snapshot, overruled, None).edit(edits)
        if document.role in KNOWLEDGE - {Role.AGENT} or not overruled:
            verify_memory(edits, document.path)

    aged = (f for f in report.findings if f.path == document.path and has_tag(f, Tag.AGE))
    return Intent(verifying(document.path).title, edit), [f.id for f in (*overruled, *aged)]
