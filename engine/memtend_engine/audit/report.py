"""The result of an audit, and the rows of its queue: findings with one cause share a row."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memtend_engine.audit.registry import rule_named
from memtend_engine.errors import Refusal
from memtend_engine.findings import Finding, Severity
from memtend_engine.memo import lazy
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
    is_disproved = finding.severity is Severity.WARNING and finding.rule.startswith(("stale-", "evidence-"))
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


@dataclass(frozen=True, eq=False)
class Report:
    snapshot: Snapshot
    findings: tuple[Finding, ...]
    dismissed: tuple[Finding, ...] = ()
    hidden_conventions: int = 0
    complete: bool = True
    """False if the slow rules have yet to run, or ran without evidence."""
    in_baseline: int = 0
    """How many findings were left out because a baseline knows them."""
    proposed: tuple[Finding, ...] = ()
    """What the user's agent proposes or asks. The app adds these; no audit counts them."""

    @property
    def queue(self) -> tuple[Finding, ...]:
        return (*self.proposed, *self.findings)

    @lazy
    def counts(self) -> Counter[Severity]:
        return Counter(finding.severity for finding in self.findings)

    @property
    def needs_attention(self) -> bool:
        return bool(self.counts[Severity.ERROR] or self.counts[Severity.WARNING])

    @property
    def limits(self) -> tuple[str, ...]:
        """Why less was checked than usual, such as a shallow clone."""
        if not self.snapshot.complete:
            return ("This report is incomplete, because git's history and the session transcripts were not read.",)
        return tuple(limit for found in self.snapshot.gathered.values() for limit in getattr(found, "limits", ()))

    @lazy
    def by_path(self) -> dict[str, list[Finding]]:
        found: dict[str, list[Finding]] = {}
        for finding in self.findings:
            found.setdefault(finding.path, []).append(finding)
        return found

    @lazy
    def groups(self) -> list[Group]:
        return [*(Group(row.id, (row,)) for row in self.proposed), *grouped(self.snapshot, self.findings)]

    def finding(self, key: str) -> Finding:
        for finding in (*self.findings, *self.dismissed):
            if finding.id == key:
                return finding
        raise Refusal(f"No finding has the id “{key}”. It may be mended already; `memtend audit` lists the ids.")
