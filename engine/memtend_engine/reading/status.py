"""Whether a file still speaks for today, and which of its sections, items and index entries do not."""

import re
from datetime import date
from enum import StrEnum

from memtend_engine.memo import kept, lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, relative
from memtend_engine.reading.origin import is_own_text
from memtend_engine.store.customs import ARCHIVE_NAMES
from memtend_engine.store.index_entries import entries
from memtend_engine.store.successors import marks
from memtend_engine.text.dates import first_date
from memtend_engine.text.index import IndexLine
from memtend_engine.text.outline import Section, is_past_heading
from memtend_engine.text.patterns import Stage, stage_of
from memtend_engine.text.word_lists import OUTDATED, RETIRED

_LOG_PLACE = lazy_pattern(
    r"(?i)(?:^|/)(?:logs?|sessions|sources|daily|diary|journals?|hand-?offs?|hand-?overs?|retros|meetings)/"
)
_LOG_NAME = lazy_pattern(r"(?i)(?:(?:work|dev|change|session|activity)?[-_]?log|diary|journal|history)\.md")
_LOG_WORD = lazy_pattern(r"(?i)[-_ ](?:history|changelog|diary|journal|log)(?:$|[-_ ])")
_DATED_NAME = lazy_pattern(r"20\d\d[-_.]?[01]\d[-_.]?[0-3]\d[^/]*$|(?:^|/)20\d\d[-_/](?:[01]\d|W\d\d)(?:/\d\d)?\.md$")
_DATED_FOLDER = lazy_pattern(r"(?:^|/)20\d\d-[01]\d(?:-[0-3]\d)?/")
_SITTING = lazy_pattern(r"(?i)(?:^|[-_ ])(?:session|hand-?off|hand-?over|retro(?:spective)?|stand-?up)(?:$|[-_ ])")
_NUMBERED_SITTING = lazy_pattern(r"(?i)^(?:project[-_])?(?:session|hand-?off|hand-?over)[-_]?\d+(?:$|[-_])")
_RECORD_TYPES = ("session", "log", "diary", "journal", "handoff", "daily", "episode", "episodic", "meeting")
PERSONAL_TYPES = ("user", "feedback")
"""Who the user is and what they have asked for, which no progress of the work overtakes."""
_STANDING_TYPES = (*PERSONAL_TYPES, "decision")
_DATE_FIRST = lazy_pattern(r"\W{0,4}(?:\w{1,12}\W{1,3})?(?:20\d\d[-/.年년] ?\d|\d\d?[-/. ]\w{1,9}[-/. ]20\d\d)")
_DIGITS = lazy_pattern(r"\d+")
_SITTING_FIRST = lazy_pattern(r"(?i)\W*session #?(\d{1,4})(?![\d/-])")
_DONE_ITEM = lazy_pattern(r"(?m)^[ \t>]*(?:[-*+]|\d{1,3}[.)])[ \t]+(?:\[[xX]\] |~~[^~\n]+~~\W*$)")
_FEWEST_ENTRIES = 3


@remembered
def _is_record(document: Document) -> bool:
    """A log, a diary or a hand-off. A rule that merely carries the day on which it was given is none."""
    if document.role in (Role.INSTRUCTIONS, Role.SKILL, Role.INDEX):
        return False
    inside = relative(document.path, document.store.path)
    if document.type in _RECORD_TYPES or _LOG_PLACE.search(inside) or _DATED_FOLDER.search(inside):
        return True
    # A typed memory without a single date may just be about logs, or about git's history.
    if _LOG_NAME.fullmatch(document.file_name) and (not document.type or first_date(document.body)):
        return True
    is_sitting = _SITTING.search(document.stem) is not None
    if _DATED_NAME.search(inside):
        return is_sitting or not _is_standing(document)
    if _is_standing(document) or document.role is Role.AGENT:
        return False
    if _LOG_WORD.search(document.stem) and sum(bool(first_date(s.title)) for s in document.sections) >= _FEWEST_ENTRIES:
        return True
    title = next((section.title for section in document.sections[:1] if section.level == 1), "")
    if _NUMBERED_SITTING.match(document.stem) or (is_sitting and first_date(f"{title} {document.name}")):
        return True
    # A typed memory with dated updates is added to over time, and still speaks for today.
    return not document.type and _opens_with_date(title)


@remembered
def _earlier_rounds(snapshot: Snapshot) -> frozenset[str]:
    """Siblings whose names differ only in a number, and that each sum themselves up with a day. The latest stands."""
    series: dict[tuple[str, str], list[tuple[date, str]]] = {}
    for memory in snapshot.with_role(Role.MEMORY):
        name, numbers = _DIGITS.subn("#", memory.stem)
        day = first_date(memory.description) if numbers == 1 else None
        if day and not _is_standing(memory) and not re.fullmatch(r"(?i)(?:adr|rfc)?[-_]?#", name):
            series.setdefault((memory.folder, name), []).append((day, memory.path))
    rounds = (sorted(members) for members in series.values() if len(members) >= _FEWEST_ENTRIES)
    return frozenset(path for members in rounds for day, path in members if day < members[-1][0])


def _is_standing(document: Document) -> bool:
    """Who the user is, what they asked for and what was decided hold until something replaces them."""
    return (document.type or re.split("[-_]", document.stem)[0]) in _STANDING_TYPES


def _opens_with_date(text: str) -> bool:
    return _DATE_FIRST.match(text) is not None and first_date(text[:40]) is not None


def place_in_log(line: str) -> int:
    """For a heading or bullet that opens with a session's number or a date, a number that grows with time. Else 0."""
    if sitting := _SITTING_FIRST.match(line):
        return int(sitting[1]) + 1
    words = re.sub(r"(?i)^\W*(?:session\W+)?", "", line)
    day = first_date(words[:40]) if words[:1].isdigit() and _DATE_FIRST.match(words) else None
    return day.toordinal() if day else 0


@remembered
def done_lines(document: Document) -> frozenset[int]:
    """The lines of the items that are ticked or struck out."""
    if not _DONE_ITEM.search(document.text):
        return frozenset()
    text = document.text
    done = (b for b in document.blocks if b.kind == "item" and _DONE_ITEM.match(text, b.start))
    return frozenset(line for block in done for line in block.lines(text))


@remembered
def dated_lines(document: Document) -> frozenset[int]:
    """The lines of a live file that stand under a dated heading or open with a date.

    What they tell in the past tense is a record, and their present tense is still a claim. Where the tense cannot be
    read, a finding about them is a note at most.
    """
    dated = (s for s in document.sections if s.level > 1 and first_date(s.title))
    lines = {line for section in dated for line in range(section.line, section.last_line + 1)}
    text = document.text
    for block in document.blocks:
        if block.kind != "verbatim" and _opens_with_date(text[block.text_start : block.text_start + 60]):
            lines.update(block.lines(text))
    return frozenset(lines)


BASELINE_MARKER = "<!-- memtend:baseline "
_ARCHIVE_PATH = lazy_pattern(rf"(?i)(?:^|/){ARCHIVE_NAMES}/|^memory[-_.]archive|^_?archived?\.md$")
_SAYS_RETIRED = lazy_pattern(rf"(?i)^\W{{0,8}}(?:archived|{OUTDATED})\b(?! (?!by |on |since |in )[a-z])")
_RETIRED_TITLE = lazy_pattern(rf"(?i)(?:^|[—–:(\[-])\s*(?:archived|{RETIRED})\W*$")
_STALE_ENTRY = lazy_pattern(rf"\b(?:STALE|{RETIRED.upper()})\b|^\W*Superseded by")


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
    if own is Status.ARCHIVED or document.path in _left_behind(snapshot):
        return Status.ARCHIVED
    if document.path in marks(snapshot):
        return Status.SUPERSEDED
    own = Status.RECORD if document.path in _earlier_rounds(snapshot) else own
    return own if is_own_text(snapshot, document) else Status.MATERIAL


@remembered
def _left_behind(snapshot: Snapshot) -> frozenset[str]:
    """The memories of a store whose index is titled as retired. One that still has an entry is in use."""
    retired = [i for i in snapshot.with_role(Role.INDEX) if i.sections and _is_retired_title(i.sections[0])]
    retired = [index for index in retired if not index.is_topic_page]
    memories = (memory.path for index in retired for memory in snapshot.memories(index.store))
    return frozenset(p for p in memories if not ((entry := entries(snapshot).get(p)) and entry.is_own_entry))


def _is_retired_title(section: Section) -> bool:
    return section.level == 1 and _RETIRED_TITLE.search(section.title) is not None


def is_live(snapshot: Snapshot, document: Document) -> bool:
    """Only live text makes a claim that can go stale or be contradicted."""
    return status_of(snapshot, document) is Status.LIVE


def may_be_live(document: Document) -> bool:
    """As far as the file itself shows."""
    return _own_status(document) is Status.LIVE


def is_retired(snapshot: Snapshot, document: Document) -> bool:
    return status_of(snapshot, document).is_retired


def is_claim(snapshot: Snapshot, document: Document, line: int) -> bool:
    """Whether one line speaks for today."""
    return is_live(snapshot, document) and line not in retired_lines(document)


@kept
def _own_status(document: Document) -> Status:
    if document.role in (Role.INSTRUCTIONS, Role.SKILL):
        return Status.LIVE  # a harness loads it, whatever it is called
    inside = relative(document.path, document.store.path)
    if _ARCHIVE_PATH.search(inside) or calls_itself_retired(document):
        return Status.ARCHIVED
    return Status.RECORD if _is_record(document) or is_baseline(document) else Status.LIVE


def calls_itself_retired(document: Document) -> bool:
    return any(map(_SAYS_RETIRED.match, (document.header.get("status"), document.description, document.body[:200])))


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
    return is_past_heading(title) or stage_of(title) is Stage.CANDIDATE


def is_retired_entry(line: IndexLine) -> bool:
    """Whether an index entry says that its memory no longer holds."""
    return bool(_STALE_ENTRY.search(line.title) or _STALE_ENTRY.match(line.hook.lstrip("*( ")))
