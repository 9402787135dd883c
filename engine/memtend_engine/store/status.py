"""Whether a text still speaks for today: a whole file, a section of one, or an index entry."""

import re
from enum import StrEnum

from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role, Snapshot, relative
from memtend_engine.store.superseded import marks
from memtend_engine.text.index import IndexLine
from memtend_engine.text.patterns import Stage, stage_of

ARCHIVE_FOLDER = "archive"
BASELINE_MARKER = "<!-- memtend:baseline "
_PUT_AWAY = re.compile(r"(?i)(?:^|/)[._]?(?:archived?s?|old|retired|superseded|attic)/|^memory[-_.]archive")
_SAYS_RETIRED = re.compile(r"(?i)^\W{0,8}(?:archived|deprecated|obsolete|retired)\b(?! (?!by |on |since |in )[a-z])")
_RECORD = re.compile(r"(?i)(?:^|/)(?:logs?|sessions|raw|sources)/|(?:^|/)log\.md$|20\d\d[-_]?[01]\d[-_]?[0-3]\d[^/]*$")
_PAST_HEADING = re.compile(
    r"(?i)\b(?:archived?|superseded|deprecated|stale|retired|obsolete|histor\w+|timeline|changelog)\b"
)
_LONGEST_LABEL = 32
_STALE_ENTRY = re.compile(r"\b(?:SUPERSEDED|STALE|OBSOLETE|DEPRECATED|RETIRED|OUTDATED)\b|^\W*Superseded by")


class Status(StrEnum):
    LIVE = "live"
    RECORD = "record"  # tells how things were on one day
    SUPERSEDED = "superseded"
    ARCHIVED = "archived"

    @property
    def is_retired(self) -> bool:
        return self in (Status.SUPERSEDED, Status.ARCHIVED)


def status_of(snapshot: Snapshot, document: Document) -> Status:
    own = _own_status(document)
    return Status.SUPERSEDED if own is not Status.ARCHIVED and document.path in marks(snapshot) else own


def is_live(snapshot: Snapshot, document: Document) -> bool:
    """Only live text makes a claim that can go stale or be contradicted."""
    return status_of(snapshot, document) is Status.LIVE


def is_retired(snapshot: Snapshot, document: Document) -> bool:
    return status_of(snapshot, document).is_retired


@remembered
def _own_status(document: Document) -> Status:
    if document.role in (Role.INSTRUCTIONS, Role.SKILL):
        return Status.LIVE  # a harness loads it, whatever it is called
    inside = relative(document.path, document.store.path)
    openings = (document.header.get("status"), document.description, document.body[:200])
    if _PUT_AWAY.search(inside) or any(map(_SAYS_RETIRED.match, openings)):
        return Status.ARCHIVED
    return Status.RECORD if _RECORD.search(inside) or is_baseline(document) else Status.LIVE


def is_baseline(document: Document) -> bool:
    """The recovery baseline is the pinned memory that says which rows of the status ledger to distrust."""
    return BASELINE_MARKER in document.text and any(line.startswith(BASELINE_MARKER) for line in document.lines)


def is_past_heading(title: str) -> bool:
    """Such as Archived. A longer heading is a sentence that happens to use the word."""
    match = _PAST_HEADING.search(title)
    return match is not None and (len(title) < _LONGEST_LABEL or not any(map(str.isalpha, title[: match.start()])))


@remembered
def retired_lines(document: Document) -> frozenset[int]:
    """Where a statement is a record or a proposal, and no longer a claim."""
    if "## " not in document.text:
        return frozenset()
    sections = (s for s in document.sections if s.level > 1)
    retired = (s for s in sections if is_past_heading(s.title) or stage_of(s.title) is Stage.CANDIDATE)
    return frozenset(line for section in retired for line in range(section.line, section.last_line + 1))


def is_retired_entry(line: IndexLine) -> bool:
    """Whether an index entry says that its memory no longer holds."""
    return bool(_STALE_ENTRY.search(line.title) or _STALE_ENTRY.match(line.hook.lstrip("*( ")))
