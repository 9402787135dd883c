"""The status ledger's rows: which can be trusted, why not, and adding one. No row is ever rewritten."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.instructions.audience import started_instructions
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Snapshot
from memtend_engine.model.repository import PathFact, Presence, Repository
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.citations import repository_of
from memtend_engine.reading.status_table import (
    NEW_TABLE,
    Table,
    TableRow,
    artifacts_of,
    ledger_hosts,
    tables,
)
from memtend_engine.text.lines import append_block, insert_lines
from memtend_engine.text.words import fold, shorten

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


def add_verdict(edits: Edits, subject: str, verdict: str) -> None:
    """A row dated today: under the subject's last row if it has one, else at the end of the ledger."""
    if not subject.strip() or not verdict.strip():
        raise Refusal("A ledger row needs a subject and a verdict")
    hosts = [host for host in ledger_hosts(edits.result()) if tables(host)] or [_started(edits)]
    places = [(host, table) for host in hosts for table in tables(host)]
    same = [(*place, row.line) for place in places for row in place[1].rows if fold(row.subject) == fold(subject)]
    host, table, after = same[-1] if same else (*places[0], places[0][1].last_line)
    if any(r.line == after and (r.date, r.verdict) == (edits.snapshot.today, verdict) for r in table.rows if same):
        edits.note("The ledger already says so, with today's date.")
        return
    row = table.format_row(subject, edits.snapshot.today, verdict)
    edits.write(host.path, insert_lines(host.text, after + 1, [row]))


def _started(edits: Edits) -> Document:
    path = started_instructions(edits)
    edits.write(path, append_block(edits.text(path), f"## STATUS\n\n{NEW_TABLE}"))
    if not tables(edits.document(path)):
        raise Refusal(f"{edits.short(path)} ends inside a code block, so a table cannot be added to it")
    return edits.document(path)


def confirming(row: LedgerRow) -> Intent:
    """The same verdict again, dated today."""
    if missing := [fault.reason for fault in row.faults if fault.doubt is Doubt.MISSING]:
        raise Refusal(f"That cannot be true: {missing[0]}. Record a new verdict instead.")
    return adding_verdict(row.subject, row.verdict).titled("Confirm it with today's date").graded("verify")


def adding_verdict(subject: str, verdict: str) -> Intent:
    return Intent(
        f"Record a verdict on {shorten(subject, 40)}",
        lambda edits: add_verdict(edits, subject, verdict),
        kind="restate",
    )


def left_unchecked(snapshot: Snapshot) -> Sequence[str]:
    """What git could not tell."""
    return (snapshot.evidence(Repository) or Repository()).limits
