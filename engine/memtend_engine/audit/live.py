"""Findings for a draft, as if it had been saved."""

from dataclasses import replace

from memtend_engine.audit.run import audit
from memtend_engine.model.document import Document
from memtend_engine.model.finding import Finding
from memtend_engine.model.snapshot import Snapshot


def draft_findings(snapshot: Snapshot, draft: Document, strict: bool | None) -> list[Finding]:
    after = replace(snapshot.with_documents({draft.path: draft}), project=replace(snapshot.project, focus=draft.path))
    # Saving a new memory gives it its index line.
    expected = () if draft.path in snapshot.documents else ("not-indexed",)
    return [f for f in audit(after, strict=strict, quick=True).by_path.get(draft.path, ()) if f.rule not in expected]
