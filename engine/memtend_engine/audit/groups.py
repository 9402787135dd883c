"""The rows of the queue: findings with one cause share a row, and so does a rule that fires on most of a store."""

from collections.abc import Sequence
from typing import NamedTuple

from memtend_engine.audit.registry import rule_named
from memtend_engine.model import KNOWLEDGE, Finding, Severity, Snapshot, Store, is_within

_FEWEST_FOR_HABIT = 5


class Group(NamedTuple):
    """Findings with one cause, or a single finding. `key` holds across scans."""

    key: str
    findings: tuple[Finding, ...]
    habit_of: tuple[Store, ...] = ()
    """The stores in which most files have this finding, so that it may be how their owner works."""

    @property
    def first(self) -> Finding:
        return self.findings[0]

    @property
    def is_single(self) -> bool:
        return len(self.findings) == 1

    @property
    def habitual(self) -> Finding:
        """A member that lies in one of `habit_of`."""
        return next((f for f in self.findings for store in self.habit_of if is_within(f.path, store.path)), self.first)

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys(finding.path for finding in self.findings))

    @property
    def problem(self) -> str:
        """What is wrong, in words that hold for every member."""
        first = self.first
        if self.is_single:
            return first.message
        is_shared = all(finding.cause == first.cause for finding in self.findings)
        return first.cause if first.cause and is_shared else rule_named(first.rule).summary


def grouped(snapshot: Snapshot, findings: Sequence[Finding]) -> list[Group]:
    """A group stands where its worst finding ranks."""
    habits = _habits(snapshot, findings)
    habitual = {
        _cause_key(finding)
        for finding in findings
        if (stores := habits.get(_habit_key(finding))) and _store_of(snapshot, finding) in stores
    }
    members: dict[str, list[Finding]] = {}
    for finding in findings:
        key = _cause_key(finding)
        members.setdefault(_habit_key(finding) if key in habitual else key, []).append(finding)
    return [
        Group(key if group[1:] else group[0].id, tuple(group), tuple(habits.get(key, ())))
        for key, group in members.items()
    ]


def _cause_key(finding: Finding) -> str:
    return finding.id if finding.cause is None else f"{finding.rule} {finding.severity} {finding.cause}"


def _habit_key(finding: Finding) -> str:
    return f"{finding.rule} {finding.severity}"


def _store_of(snapshot: Snapshot, finding: Finding) -> Store | None:
    document = snapshot.documents.get(finding.path)
    return document.store if document and document.role in KNOWLEDGE else None


def _habits(snapshot: Snapshot, findings: Sequence[Finding]) -> dict[str, list[Store]]:
    """An error is never a habit."""
    files: dict[tuple[str, Store], set[str]] = {}
    for finding in findings:
        if finding.severity is not Severity.ERROR and (store := _store_of(snapshot, finding)):
            files.setdefault((_habit_key(finding), store), set()).add(finding.path)
    found: dict[str, list[Store]] = {}
    for (key, store), paths in files.items():
        if len(paths) >= _FEWEST_FOR_HABIT and len(paths) * 2 > len(snapshot.memories(store)):
            found.setdefault(key, []).append(store)
    return found
