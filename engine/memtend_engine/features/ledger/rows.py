"""The status ledger against reality: which rows can be trusted, and why not."""

import re
from collections.abc import Iterator
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.memo import remembered
from memtend_engine.model import Document, Snapshot
from memtend_engine.model.repository import PathFact, Presence, Repository
from memtend_engine.reading.citations import repository_of
from memtend_engine.reading.status_table import (
    Table,
    TableRow,
    artifacts_of,
    ledger_hosts,
    tables,
)
from memtend_engine.text.words import fold

_BARE_STATUS = r"(?i)\b(?:production|ready|ship\w*|done|complete\w*|final|see|in|at|from|is|the)\b"


class Doubt(StrEnum):
    MISSING = "ledger-missing-artifact"
    UNCOMMITTED = "ledger-uncommitted"
    UNDATED = "ledger-undated"
    PATH = "ledger-path"


class RowFault(NamedTuple):
    doubt: Doubt
    subject: str
    reason: str
    moved_to: str | None = None


class LedgerRow(NamedTuple):
    """A row that a later one on the same subject has replaced is history: neither trusted nor at fault."""

    path: str
    line: int
    subject: str
    date: date | None
    trusted: bool
    reasons: tuple[str, ...]
    verdict: str = ""
    faults: tuple[RowFault, ...] = ()
    artifacts: tuple[tuple[str, PathFact], ...] = ()


def _rested_on(repository: Repository, document: Document, row: TableRow) -> list[tuple[str, PathFact]]:
    """A doubtful name counts only if it is or was a file, and an old name does not count beside its new one."""
    named = artifacts_of(row)
    facts = ((name, repository.path_fact(document.folder, name)) for name in named)
    kept = ((n, f) for n, f in facts if (named[n] or f.exists or f.commit) and f.moved_to not in named)
    return [(n, _ignored_namesake(repository, n) or f if f.presence is Presence.UNKNOWN else f) for n, f in kept]


def _ignored_namesake(repository: Repository, name: str) -> PathFact | None:
    """A bare name means the ignored file that is named in full elsewhere."""
    ignored = (fact for fact in repository.paths.values() if fact.presence is Presence.IGNORED)
    return next((fact for fact in ignored if fact.path.rpartition("/")[2] == name), None)


def _faults(row: TableRow, artifacts: list[tuple[str, PathFact]]) -> Iterator[RowFault]:
    for name, fact in artifacts:
        if fact.presence is Presence.UNCOMMITTED:
            yield RowFault(Doubt.UNCOMMITTED, name, f"{name} was never committed")
        elif fact.presence is Presence.GONE:
            yield RowFault(Doubt.MISSING, name, f"{name} {fact.story} in {fact.commit}", fact.moved_to)
        elif not fact.exists and fact.path and fact.presence is not Presence.IGNORED:
            yield RowFault(Doubt.MISSING, name, f"{name} does not exist")
    if row.date is None:
        yield RowFault(Doubt.UNDATED, row.subject, "the verdict has no date")
    if cited := [name for name, _ in artifacts if name in row.verdict]:
        rest = row.verdict
        for name in cited:
            rest = rest.replace(name, "")
        if sum(map(len, re.findall(r"[^\W_]+", re.sub(_BARE_STATUS, "", rest)))) < 12:
            yield RowFault(Doubt.PATH, cited[0], "the verdict cites a path rather than a decision")


def _rows(snapshot: Snapshot, document: Document, table: Table) -> Iterator[LedgerRow]:
    repository = repository_of(snapshot)
    # A date in the future is a slip, and must not outrank every verdict until then.
    ordered = sorted(table.rows, key=lambda row: (min(row.date or date.min, snapshot.today), row.line))
    latest = {fold(row.subject): row for row in ordered if row.date and fold(row.subject)}
    for row in table.rows:
        start = document.path, row.line, row.subject, row.date
        newest = latest.get(fold(row.subject), row)
        if newest is not row and (row.date or row.line < newest.line):
            yield LedgerRow(*start, False, (f"replaced by the verdict of {newest.date}",), row.verdict)
        elif row.subject or row.verdict:
            artifacts = _rested_on(repository, document, row)
            faults = tuple(_faults(row, artifacts))
            yield LedgerRow(*start, not faults, tuple(f.reason for f in faults), row.verdict, faults, tuple(artifacts))


@remembered
def ledger_rows(snapshot: Snapshot) -> list[LedgerRow]:
    """Artifacts are judged only once the snapshot has its evidence."""
    return [row for host in ledger_hosts(snapshot) for table in tables(host) for row in _rows(snapshot, host, table)]
