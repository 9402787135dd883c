"""Whether a text still speaks for today: a whole file, a section of one, or an index entry."""

from enum import StrEnum

from memtend_engine.memo import kept, lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, relative
from memtend_engine.reading.origin import is_own_text
from memtend_engine.reading.records import done_lines, earlier_reports, is_record
from memtend_engine.reading.reports import reported_lines
from memtend_engine.reading.shelved import left_behind, listed_as_past
from memtend_engine.store.customs import ARCHIVE_NAMES
from memtend_engine.store.successors import marks
from memtend_engine.text.index import IndexLine
from memtend_engine.text.outline import is_past_heading
from memtend_engine.text.patterns import Stage, stage_of

BASELINE_MARKER = "<!-- memtend:baseline "
_ARCHIVE_PATH = lazy_pattern(rf"(?i)(?:^|/){ARCHIVE_NAMES}/|^memory[-_.]archive|^_?archived?\.md$")
_SAYS_RETIRED = lazy_pattern(r"(?i)^\W{0,8}(?:archived|deprecated|obsolete|retired)\b(?! (?!by |on |since |in )[a-z])")
_WORK_DONE_HEADING = lazy_pattern(
    r"(?i)\W*(?:files? (?:touched|changed|modified|created|edited)|(?:touched|changed|modified) files"
    r"|what (?:was done|(?:we|I) did|shipped|landed)|(?:recently )?(?:done|completed)(?: work| tasks| items)?"
    r"|(?:session|work|progress) log)\W*(?:\(.*\))?"
)
_STALE_ENTRY = lazy_pattern(r"\b(?:SUPERSEDED|STALE|OBSOLETE|DEPRECATED|RETIRED|OUTDATED)\b|^\W*Superseded by")


class Status(StrEnum):
    LIVE = "live"
    RECORD = "record"  # tells how things were on one day
    MATERIAL = "material"  # a template, a draft, a paste or an installed skill
    SUPERSEDED = "superseded"
    ARCHIVED = "archived"

    @property
    def is_retired(self) -> bool:
        return self in (Status.SUPERSEDED, Status.ARCHIVED)


def status_of(snapshot: Snapshot, document: Document) -> Status:
    known = _statuses(snapshot.as_read)
    return known.get(document) or known.setdefault(document, _status_of(snapshot.as_read, document))


@remembered
def _statuses(_: Snapshot) -> dict[Document, Status]:
    return {}


def _status_of(snapshot: Snapshot, document: Document) -> Status:
    own = _own_status(document)
    if own is Status.ARCHIVED or document.path in left_behind(snapshot):
        return Status.ARCHIVED
    if document.path in marks(snapshot):
        return Status.SUPERSEDED
    if not is_own_text(snapshot, document):
        return Status.MATERIAL
    is_past = document.path in listed_as_past(snapshot) or document.path in earlier_reports(snapshot)
    return Status.RECORD if is_past else own


def is_live(snapshot: Snapshot, document: Document) -> bool:
    """Only live text makes a claim that can go stale or be contradicted."""
    return status_of(snapshot, document) is Status.LIVE


def is_retired(snapshot: Snapshot, document: Document) -> bool:
    return status_of(snapshot, document).is_retired


def is_claim(snapshot: Snapshot, document: Document, line: int) -> bool:
    """Whether one line speaks for today."""
    return is_live(snapshot, document) and line not in retired_lines(document) and line not in reported_lines(document)


@kept
def _own_status(document: Document) -> Status:
    if document.role in (Role.INSTRUCTIONS, Role.SKILL):
        return Status.LIVE  # a harness loads it, whatever it is called
    inside = relative(document.path, document.store.path)
    openings = (document.header.get("status"), document.description, document.body[:200])
    if _ARCHIVE_PATH.search(inside) or any(map(_SAYS_RETIRED.match, openings)):
        return Status.ARCHIVED
    return Status.RECORD if is_record(document) or is_baseline(document) else Status.LIVE


def is_baseline(document: Document) -> bool:
    """The recovery baseline is the pinned memory that says which rows of the status ledger to distrust."""
    return BASELINE_MARKER in document.text and any(line.startswith(BASELINE_MARKER) for line in document.lines)


@remembered
def retired_lines(document: Document) -> frozenset[int]:
    """Where a statement is a record or a proposal, and no longer a claim."""
    if "## " not in document.text:
        return done_lines(document)
    retired = (s for s in document.sections if s.level > 1 and _holds_no_claims(s.title))
    return done_lines(document).union(line for s in retired for line in range(s.line, s.last_line + 1))


def _holds_no_claims(title: str) -> bool:
    return is_past_heading(title) or stage_of(title) is Stage.CANDIDATE or bool(_WORK_DONE_HEADING.fullmatch(title))


def is_retired_entry(line: IndexLine) -> bool:
    """Whether an index entry says that its memory no longer holds."""
    return bool(_STALE_ENTRY.search(line.title) or _STALE_ENTRY.match(line.hook.lstrip("*( ")))
