"""The rows of the queue: findings with one cause share a row, and so does a rule that fires on most of a store."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from memtend_engine.audit.registry import rule_named
from memtend_engine.findings import Finding, Severity
from memtend_engine.model import KNOWLEDGE, Snapshot, Store, is_within

_FEWEST_FOR_HABIT = 5
_FEWEST_FOR_FILE = 3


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
    by_file = _file_keys([finding for finding in findings if _cause_key(finding) not in habitual])
    members: dict[str, list[Finding]] = {}
    for finding in findings:
        key = _cause_key(finding)
        members.setdefault(_habit_key(finding) if key in habitual else by_file.get(key, key), []).append(finding)
    return [
        Group(key if group[1:] else group[0].id, tuple(group), tuple(habits.get(key, ())))
        for key, group in members.items()
    ]


def _cause_key(finding: Finding) -> str:
    return finding.id if finding.cause is None else f"{finding.rule} {finding.severity} {finding.cause}"


def _file_keys(findings: Sequence[Finding]) -> dict[str, str]:
    """Many causes that touch one file alone have one cause in turn: that file has fallen behind."""
    files: dict[str, set[str]] = {}
    for finding in findings:
        if finding.cause is not None and finding.severity is not Severity.ERROR:
            files.setdefault(_cause_key(finding), set()).add(f"{_habit_key(finding)} in {finding.path}")
    confined = {key: next(iter(places)) for key, places in files.items() if len(places) == 1}
    causes = Counter(confined.values())
    return {key: place for key, place in confined.items() if causes[place] >= _FEWEST_FOR_FILE}


def _habit_key(finding: Finding) -> str:
    return f"{finding.rule} {finding.severity}"


def _store_of(snapshot: Snapshot, finding: Finding) -> Store | None:
    document = snapshot.documents.get(finding.path)
    return document.store if document and document.role in KNOWLEDGE else None


def _may_be_habit(finding: Finding) -> bool:
    """Neither an error nor a claim that git disproves is a way of working."""
    is_disproved = finding.severity is Severity.WARNING and finding.rule.startswith("stale-")
    return finding.severity is not Severity.ERROR and not is_disproved


def _habits(snapshot: Snapshot, findings: Sequence[Finding]) -> dict[str, list[Store]]:
    files: dict[tuple[str, Store], set[str]] = {}
    for finding in findings:
        if _may_be_habit(finding) and (store := _store_of(snapshot, finding)):
            files.setdefault((_habit_key(finding), store), set()).add(finding.path)
    found: dict[str, list[Store]] = {}
    for (key, store), paths in files.items():
        if len(paths) >= _FEWEST_FOR_HABIT and len(paths) * 2 > len(snapshot.memories(store)):
            found.setdefault(key, []).append(store)
    return found
