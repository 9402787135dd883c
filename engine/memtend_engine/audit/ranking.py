"""Worst first: by severity, then by the rule's harm, lifted by how much the file matters."""

from collections.abc import Iterator

from memtend_engine.audit.registry import rule_named
from memtend_engine.findings import SEVERITY_ORDER, Finding
from memtend_engine.model import Snapshot
from memtend_engine.model.evidence import reads
from memtend_engine.store.index_entries import priority_of
from memtend_engine.store.resolving import cited_by
from memtend_engine.text.words import counted

_HARM_PER_WEIGHT = 4
_MOST_LIFT = 20


def ranked(snapshot: Snapshot, findings: list[Finding]) -> list[Finding]:
    weights = {path: _weight(snapshot, path) for path in {finding.path for finding in findings}}

    def position(finding: Finding) -> tuple[int, float, str, int]:
        lift = min(_MOST_LIFT, _HARM_PER_WEIGHT * (finding.weight + weights[finding.path]))
        return (SEVERITY_ORDER[finding.severity], -rule_named(finding.rule).harm - lift, finding.path, finding.line)

    return sorted(findings, key=position)


def _weight(snapshot: Snapshot, path: str) -> float:
    priority = priority_of(snapshot, path)
    citers = len(cited_by(snapshot).get(path, ()))
    return (priority.stars if priority else 0) + min(citers, 5) / 5 + min(reads(snapshot, path), 10) / 5


def why_it_ranks(snapshot: Snapshot, path: str) -> Iterator[str]:
    if priority_of(snapshot, path):
        yield "it is starred"
    if citers := len(cited_by(snapshot).get(path, ())):
        yield f"it is cited by {counted(citers, 'file')}"
    if sessions := reads(snapshot, path):
        yield f"{counted(sessions, 'session')} read it"
