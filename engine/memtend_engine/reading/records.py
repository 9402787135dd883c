"""Telling a record of one day from a claim about today, by the shape of the text rather than its language."""

import re

from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, relative
from memtend_engine.text.dates import first_date
from memtend_engine.text.sentences import find_blocks

_LOG_PLACE = lazy_pattern(
    r"(?i)(?:^|/)(?:logs?|sessions|sources|daily|diary|journals?|hand-?offs?|hand-?overs?|retros|meetings)/"
)
_LOG_NAME = lazy_pattern(r"(?i)(?:(?:work|dev|change|session|activity)?[-_]?log|diary|journal|history)\.md")
_LOG_SUFFIX = lazy_pattern(r"(?i)[-_ ](?:history|changelog|diary|journal|log)$")
_DATED_NAME = lazy_pattern(r"20\d\d[-_.]?[01]\d[-_.]?[0-3]\d[^/]*$|(?:^|/)20\d\d[-_/](?:[01]\d|W\d\d)(?:/\d\d)?\.md$")
_DATED_FOLDER = lazy_pattern(r"(?:^|/)20\d\d-[01]\d(?:-[0-3]\d)?/")
_SITTING = lazy_pattern(r"(?i)(?:^|[-_ ])(?:session|hand-?off|hand-?over|retro(?:spective)?|stand-?up)(?:$|[-_ ])")
_NUMBERED_SITTING = lazy_pattern(r"(?i)^(?:project[-_])?(?:session|hand-?off|hand-?over)[-_]?\d+(?:$|[-_])")
_RECORD_TYPES = ("session", "log", "diary", "journal", "handoff", "daily", "episode", "episodic", "meeting")
PERSONAL_TYPES = ("user", "feedback")
"""Who the user is and what they have asked for, which no progress of the work overtakes."""
_STANDING_TYPES = (*PERSONAL_TYPES, "decision")
_DECISION_NAME = lazy_pattern(r"(?i)(?:adr|rfc)?[-_]?#$")
_DATE_FIRST = lazy_pattern(r"\W{0,4}(?:\w{1,12}\W{1,3})?(?:20\d\d[-/.年년] ?\d|\d\d?[-/. ]\w{1,9}[-/. ]20\d\d)")
_DONE_ITEM = lazy_pattern(r"(?m)^[ \t>]*(?:[-*+]|\d{1,3}[.)])[ \t]+(?:\[[xX]\] |~~[^~\n]+~~\W*$)")
CHECK = lazy_pattern(
    r"(?i)\b(?:audit|review|scan|evaluation|assessment|findings|auditor[ií]a|revisi[oó]n|revisão|revue|prüfung"
    r"|аудит|ревью)(?=\s*(?:$|[^\w\s]|\d)| (?:of|on|from)\b)|审查|审计|監査|レビュー|리뷰"
)
_KEPT_UP = lazy_pattern(
    r"(?i)\b(?:updated?|revised|last|since|next|due|living|ongoing|actualizad[oa]|atualizad[oa]|à jour|aktualisiert)\b"
    r"|обновл|更新|갱신|업데이트"
)
_FEWEST_ENTRIES = 3


@remembered
def is_record(document: Document) -> bool:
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
        return is_sitting or not is_standing(document)
    if is_standing(document) or document.role is Role.AGENT:
        return False
    if (
        _LOG_SUFFIX.search(document.stem)
        and sum(bool(first_date(s.title)) for s in document.sections) >= _FEWEST_ENTRIES
    ):
        return True
    title = next((section.title for section in document.sections[:1] if section.level == 1), "")
    if _NUMBERED_SITTING.match(document.stem) or (is_sitting and first_date(f"{title} {document.name}")):
        return True
    # A typed memory with dated updates is added to over time, and still speaks for today.
    return not document.type and (_opens_with_date(title) or _is_dated_check(document, title) or _is_diary(document))


def _is_dated_check(document: Document, title: str) -> bool:
    """A review or an audit of the day in its title, which nobody has added to since."""
    if not CHECK.search(title) or _KEPT_UP.search(title) or not (day := first_date(title)):
        return False
    return all((first_date(section.title) or day) <= day for section in document.sections)


def is_standing(document: Document) -> bool:
    """Who the user is, what they asked for and what was decided hold until something replaces them."""
    return (document.type or re.split("[-_]", document.stem)[0]) in _STANDING_TYPES


@remembered
def earlier_reports(snapshot: Snapshot) -> frozenset[str]:
    """Siblings whose names differ only in a number, and which each sum themselves up with a day. The latest stands."""
    series: dict[tuple[str, str], list[Document]] = {}
    for memory in snapshot.with_role(Role.MEMORY):
        name, numbers = re.subn(r"\d+[a-z]?(?![a-z])", "#", memory.stem)
        if numbers == 1 and not is_standing(memory) and not _DECISION_NAME.match(name):
            series.setdefault((memory.folder, name), []).append(memory)
    found: set[str] = set()
    for members in series.values():
        days = {m.path: day for m in members if (day := first_date(_summary(m)))} if members[1:] else {}
        if len(days) >= _FEWEST_ENTRIES:
            latest = max(days.values())
            found.update(path for path, day in days.items() if day < latest)
    return frozenset(found)


def _summary(memory: Document) -> str:
    return " ".join((memory.description, *(section.title for section in memory.sections[:1])))


def is_only_date_stamped(document: Document) -> bool:
    """A typed memory whose name is a subject and then a day. It tells of that day, but its subject may well last."""
    match = _DATED_NAME.search(document.file_name)
    return bool(document.type and match and match.start() and not _SITTING.search(document.stem))


def _opens_with_date(text: str) -> bool:
    return _DATE_FIRST.match(text) is not None and first_date(text[:40]) is not None


def _is_diary(document: Document) -> bool:
    """Nearly all of it stands under headings that are days."""
    days = [section for section in document.sections if _opens_with_date(section.title)]
    covered = {line for section in days for line in range(section.line, section.last_line + 1)}
    return len(days) >= _FEWEST_ENTRIES and len(covered) >= 0.8 * (len(document.lines) - document.body_line)


@remembered
def done_lines(document: Document) -> frozenset[int]:
    """The lines of the items that are ticked or struck out."""
    if not _DONE_ITEM.search(document.text):
        return frozenset()
    text = document.text
    done = (b for b in find_blocks(text, document.header.end) if b.kind == "item" and _DONE_ITEM.match(text, b.start))
    return frozenset(b.line + more for b in done for more in range(text.count("\n", b.start, b.end) + 1))


@remembered
def dated_lines(document: Document) -> frozenset[int]:
    """The lines of a live file that stand under a dated heading or open with a date.

    What they tell in the past tense is a record, and their present tense is still a claim. Where the tense cannot be
    read, a finding about them is a note at most.
    """
    dated = (s for s in document.sections if s.level > 1 and first_date(s.title))
    lines = {line for section in dated for line in range(section.line, section.last_line + 1)}
    text = document.text
    for block in find_blocks(text, document.header.end):
        if block.kind != "verbatim" and _opens_with_date(text[block.text_start : block.text_start + 60]):
            lines.update(range(block.line, block.line + text.count("\n", block.start, block.end) + 1))
    return frozenset(lines)
