"""What an agent may ask of memtend. Each answer is plain data, and no call changes a memory."""

import json
from dataclasses import replace
from typing import Any

from memtend_engine.agents.remarks import retirements, write_findings
from memtend_engine.audit.quotes import quote_of
from memtend_engine.audit.registry import tagged
from memtend_engine.disk.headless import private_paths
from memtend_engine.errors import Refusal
from memtend_engine.findings import Finding, Tag
from memtend_engine.matching.already_written import Match, similar_to
from memtend_engine.model import Document, Role, Snapshot, StoreKind, joined
from memtend_engine.plans import Edits
from memtend_engine.reading.status import status_of
from memtend_engine.store.age import age_days
from memtend_engine.store.customs import shared_store
from memtend_engine.text.frontmatter import parse_header
from memtend_engine.text.secrets import mask_secrets
from memtend_engine.text.words import shorten
from memtend_engine.tidy.queue import Proposals
from memtend_engine.workspace import Workspace

Answer = dict[str, Any]
_MOST_RESULTS = 50
_PAGE_LINES = 400
_LONGEST_DRAFT = 100_000


class AgentTools:
    """Every call scans again, since the agent writes between calls. Paths are from the project's root."""

    def __init__(self, workspace: Workspace, *, follow_links: bool = False) -> None:
        self._follows_links = follow_links
        self._workspace, self._short = workspace, workspace.project.short

    def search(self, query: str, limit: int = 10) -> Answer:
        snapshot = self._scan()
        found = self._workspace.search(query, snapshot)
        shown = found[: max(1, min(limit, _MOST_RESULTS))]
        return {"memories": [self._about(snapshot, document) for document in shown], "total": len(found)}

    def read(self, path: str, from_line: int = 1) -> Answer:
        snapshot = self._scan()
        document = self._find(snapshot, path)
        if document.problem:
            raise Refusal(f"{self._short(document.path)} cannot be read: {document.problem}")
        rules = [name for name in tagged(Tag.STALE) if name not in snapshot.settings.ignore]
        stale = self._workspace.audit(snapshot, select=rules).by_path.get(document.path, []) if rules else []
        lines, first = document.text.split("\n"), max(from_line, 1) - 1
        return {
            **self._about(snapshot, document),
            "text": "\n".join(lines[first : first + _PAGE_LINES]),
            "next_line": first + _PAGE_LINES + 1 if any(lines[first + _PAGE_LINES :]) else None,
            "superseded": next((remark.text for remark in retirements(snapshot, [document])), None),
            "stale_claims": [self._finding(snapshot, finding) for finding in stale],
        }

    def check(self, text: str, path: str | None = None) -> Answer:
        """`text` is a fact or a whole memory. With `path`, it is the new text of that file."""
        if not text.strip() or len(text) > _LONGEST_DRAFT or "\0" in text:
            raise Refusal(f"A draft must be text of 1 to {_LONGEST_DRAFT:,} characters")
        snapshot = self._scan(evidence=False)
        draft = self._draft(snapshot, text, path)
        after = snapshot.with_documents({draft.path: draft})
        old = snapshot.documents.get(draft.path)
        findings = write_findings(after, [draft], {old.path: old.raw} if old else {})
        return {
            # Saving a new memory includes giving it its line in the index.
            "findings": [self._finding(after, f) for f in findings if old or f.rule != "not-indexed"],
            "similar": [self._match(match) for match in similar_to(snapshot, text, exclude=[draft.path])],
        }

    def route(self, fact: str) -> Answer:
        snapshot = self._scan()
        routing = self._workspace.route(fact, snapshot)
        plan, suggestion = routing.foreseen(snapshot), routing.suggestion
        return {
            "layer": str(suggestion.case.layer),
            "case": str(suggestion.case),
            "sure": suggestion.sure,
            "reason": suggestion.reason,
            "targets": [self._short(change.path) for change in plan.changes],
            "similar": [self._match(match) for match in routing.similar],
            "notes": list(plan.notes),
        }

    def propose(
        self,
        proposals: list[dict[str, Any]],
        pins: list[dict[str, Any]] | None = None,
        checked: list[str] | None = None,
    ) -> Answer:
        answer = {"schema": 1, "proposals": proposals, "pins": pins, "checked": checked}
        intake = Proposals(self._workspace).propose(json.dumps(answer))
        return {
            "queued": [{"id": proposal.id, "title": proposal.title} for proposal in intake.queued],
            "refused": [{"title": refused.title, "reason": refused.reason} for refused in intake.refused],
        }

    def _scan(self, *, evidence: bool = True) -> Snapshot:
        """A symlink that came with a clone could lead to any private file, so what lies outside is left out."""
        snapshot = self._workspace.scan(evidence=evidence)
        private = set() if self._follows_links else private_paths(snapshot)
        linked = (d for d in snapshot.documents.values() if d.real != d.path and not d.store.is_inherited)
        outside = [d.path for d in linked if d.path in private]
        return snapshot.with_documents(dict.fromkeys(outside)) if outside else snapshot

    def _find(self, snapshot: Snapshot, typed: str) -> Document:
        if "\0" in typed:
            raise Refusal("A path cannot hold a NUL character")
        return snapshot.find(joined(snapshot.project.root, typed)) or self._workspace.find(snapshot, typed)

    def _draft(self, snapshot: Snapshot, text: str, path: str | None) -> Document:
        if path:
            try:
                return self._find(snapshot, path).with_text(text)
            except Refusal:
                if "/" not in path or "\0" in path:
                    raise
                return snapshot.new_document(joined(snapshot.project.root, path), text.encode(errors="replace"))
        store = next(
            (store for store in snapshot.stores_of(StoreKind.FACTS) if not store.agent), shared_store(snapshot)
        )
        if not parse_header(text).present:
            description = json.dumps(shorten(mask_secrets(text), 150), ensure_ascii=False)
            text = f"---\nname: draft\ndescription: {description}\n---\n{text}\n"
        draft = snapshot.new_document(Edits(snapshot).free_path(store.path, "draft"), text.encode(errors="replace"))
        return replace(draft, role=Role.MEMORY, store=store)

    def _about(self, snapshot: Snapshot, document: Document) -> Answer:
        return {
            "path": self._short(document.path),
            "name": document.name,
            "description": document.description,
            "type": document.type or None,
            "status": str(status_of(snapshot, document)),
            "age_days": age_days(snapshot, document),
        }

    def _finding(self, snapshot: Snapshot, finding: Finding) -> Answer:
        return {
            "rule": finding.rule,
            "severity": str(finding.severity),
            "path": self._short(finding.path),
            "line": finding.line,
            "message": finding.message,
            "quote": quote_of(snapshot, finding),
            "proof": list(finding.proof),
        }

    def _match(self, match: Match) -> Answer:
        text = shorten(match.text, 300)
        return {"path": self._short(match.path), "line": match.line, "text": text, "same": match.is_same}
