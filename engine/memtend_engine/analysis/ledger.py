"""The status ledger against reality: which rows can be trusted, and why not."""

import re
from collections.abc import Iterator
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.formats.code import code_spans
from memtend_engine.formats.links import find_links, unquote_target
from memtend_engine.formats.mentions import Kind, as_path, find_mentions, has_extension
from memtend_engine.formats.status_table import Table, TableRow, find_tables
from memtend_engine.formats.words import fold
from memtend_engine.memo import remembered
from memtend_engine.model.document import Document, Role
from memtend_engine.model.paths import is_within
from memtend_engine.model.repository import PathFact, Presence, Repository
from memtend_engine.model.snapshot import Snapshot

LEDGER_FILES = ("CLAUDE.md", "AGENTS.md", "CLAUDE.local.md", "GEMINI.md")
_POINTED_AT = r"(?:→|->|=>)\s*`?([\w./-]+\.[A-Za-z]\w{1,11})(?![\w(/])"
_BARE_FILE = r"(?<![\w./`\[(:-])[^\W_]++[_-][\w-]++\.\w++(?![/(\]])"
_ABSENT = r"(?i)\b(?:removed|deleted|dropped|retired|gone|missing|lost|no longer|planned|not started|todo|will)\b|~~"
_BARE_STATUS = r"(?i)\b(?:production|ready|ship\w*|done|complete\w*|final|see|in|at|from|is|the)\b"


class Doubt(StrEnum):
    MISSING = "ledger-missing-artifact"
    UNCOMMITTED = "ledger-uncommitted"
    UNDATED = "ledger-undated"
    PATH = "ledger-path"


class Fault(NamedTuple):
    doubt: Doubt
    subject: str
    reason: str
    moved_to: str | None = None


class Row(NamedTuple):
    """A row that a later one on the same subject has replaced is history: neither trusted nor at fault."""

    path: str
    line: int
    subject: str
    date: date | None
    trusted: bool
    reasons: tuple[str, ...]
    verdict: str = ""
    faults: tuple[Fault, ...] = ()
    artifacts: tuple[tuple[str, PathFact], ...] = ()


@remembered
def tables(document: Document) -> list[Table]:
    is_host = document.role is Role.INSTRUCTIONS and document.file_name in LEDGER_FILES
    return list(find_tables(document.text)) if is_host else []


def ledger_hosts(snapshot: Snapshot) -> list[Document]:
    """The project's own instruction files that hold a ledger or could, the likeliest first."""
    found = [d for d in snapshot.with_role(Role.INSTRUCTIONS) if d.file_name in LEDGER_FILES]
    own = [d for d in found if is_within(d.path, snapshot.project.root)]
    return sorted(own, key=lambda d: (not tables(d), d.path.count("/"), LEDGER_FILES.index(d.file_name)))


def artifacts_of(row: TableRow) -> list[str]:
    """The files that a row rests on. One that calls its files gone or yet to come rests on none."""
    text = row.text
    if re.search(_ABSENT, re.sub(r"`[^`]*`", "", row.verdict)):
        return []
    named = [m.name for m in find_mentions(text, code_spans(text)) if m.kind is Kind.PATH]
    named += filter(has_extension, re.findall(_BARE_FILE, text))
    files = [name for name in named if has_extension(name) or name.endswith("/")]
    files += [name for name in re.findall(_POINTED_AT, text) if as_path(name) or f"`{name}`" in text]
    files += [unquote_target(link.target) for link in find_links(text) if link.kind == "markdown"]
    return list(dict.fromkeys(files))


def _faults(row: TableRow, artifacts: list[tuple[str, PathFact]]) -> Iterator[Fault]:
    for name, fact in artifacts:
        if fact.presence is Presence.UNCOMMITTED:
            yield Fault(Doubt.UNCOMMITTED, name, f"{name} was never committed")
        elif fact.presence is Presence.GONE:
            fate = f"moved to {fact.moved_to}" if fact.moved_to else "was deleted"
            yield Fault(Doubt.MISSING, name, f"{name} {fate} in {fact.commit}", fact.moved_to)
        elif not fact.exists and fact.path:
            yield Fault(Doubt.MISSING, name, f"{name} does not exist")
    if row.date is None:
        yield Fault(Doubt.UNDATED, row.subject, "the verdict has no date")
    if cited := [name for name, _ in artifacts if name in row.verdict]:
        rest = row.verdict
        for name in cited:
            rest = rest.replace(name, "")
        if sum(map(len, re.findall(r"[^\W_]+", re.sub(_BARE_STATUS, "", rest)))) < 12:
            yield Fault(Doubt.PATH, cited[0], "the verdict cites a path rather than a decision")


def _rows(snapshot: Snapshot, document: Document, table: Table) -> Iterator[Row]:
    repository = snapshot.evidence(Repository) or Repository()
    ordered = sorted(table.rows, key=lambda row: (row.date or date.min, row.line))
    latest = {fold(row.subject): row for row in ordered if row.date and fold(row.subject)}
    for row in table.rows:
        start = document.path, row.line, row.subject, row.date
        if (newest := latest.get(fold(row.subject), row)) is not row:
            yield Row(*start, False, (f"replaced by the verdict of {newest.date}",), row.verdict)
        elif row.subject or row.verdict:
            artifacts = [(name, repository.path_fact(document.folder, name)) for name in artifacts_of(row)]
            faults = tuple(_faults(row, artifacts))
            yield Row(*start, not faults, tuple(f.reason for f in faults), row.verdict, faults, tuple(artifacts))


@remembered
def ledger_rows(snapshot: Snapshot) -> list[Row]:
    """Artifacts are judged only once the snapshot has its evidence."""
    return [row for host in ledger_hosts(snapshot) for table in tables(host) for row in _rows(snapshot, host, table)]
