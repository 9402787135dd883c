"""Whether a memory's text has moved on from the summary that stands for it, in a status or in a figure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.features.staleness.answered import DoneReport, answer_to, labels_before, reports_in, subject_terms
from memtend_engine.features.staleness.open_work import claiming_sentences
from memtend_engine.matching.numbers import MEASURES, Quantity, may_count, quantities_in
from memtend_engine.matching.opposites import claim, plain
from memtend_engine.matching.passages import is_standing, own_statements
from memtend_engine.matching.scores import shared_share
from memtend_engine.memo import kept_with_text, lazy_pattern
from memtend_engine.model import Document
from memtend_engine.reading.records import PERSONAL_TYPES
from memtend_engine.text.progress import done_words, open_words, settles, status_clauses, undone_word

_NUMBER = lazy_pattern(r"(?<![\d.])\d[\d.]*")
_OPENING_SENTENCES = 2
_LARGE = 4  # digits


class Said(NamedTuple):
    line: int
    text: str


class Overtaken(NamedTuple):
    """`old` and `new` are the words that differ. `places` are where the memory says the new thing."""

    old: str
    new: str
    places: tuple[Said, ...]
    figure: Quantity | None = None


@kept_with_text
def overtaken(memory: Document, summary: str) -> Overtaken | None:
    return _in_status(summary, memory) or (_in_figure(summary, memory) if _NUMBER.search(summary) else None)


def _headlines(summary: str, memory: Document) -> Iterator[Said]:
    """The places where a memory gives its status as a whole."""
    for key in ("description", "status"):
        if (field := memory.header.field(key)) and memory.header.get(key) != summary:
            yield Said(field.line, memory.header.get(key))
    for n, sentence in enumerate(claiming_sentences(memory)):
        if n < _OPENING_SENTENCES or re.match(r"(?i)\W*status\W*:", sentence.text):
            yield Said(sentence.line, sentence.text)


def _in_status(summary: str, memory: Document) -> Overtaken | None:
    cues, done = open_words(summary), done_words(summary)
    if not (cues or done) or memory.type in PERSONAL_TYPES:
        return None
    opening = memory.body.lstrip()[:80]
    if (undone := undone_word(opening)) and undone.lower() not in summary.lower():
        first = claiming_sentences(memory)[:1]
        if first and re.match(rf"(?i)\W*(?:status\W+)?{undone}", first[0].text):
            return Overtaken((cues or done)[0][0], undone, (Said(first[0].line, first[0].text),))
    for _, clause in status_clauses(summary) if cues else ():
        if found := open_words(clause):
            field = memory.header.field("description")
            own_line = field.line if field and summary == memory.description else 0
            answer = answer_to(memory, clause, own_line)
            if not answer and not done and not labels_before(clause, found[0]):
                answer = _done_as_a_whole(summary, clause, memory)
            if answer:
                return Overtaken(found[0][0], answer.word, (Said(answer.line, answer.sentence),))
    return None


def _done_as_a_whole(summary: str, clause: str, memory: Document) -> DoneReport | None:
    """ "The north route shipped" does not answer "the south route is next", so each side must be about the whole."""
    headlines = list(_headlines(summary, memory))
    cue = open_words(clause)[0][0]
    # Any progress at all disproves "not started", even if some of the work is still open.
    if "started" not in cue.lower() and any(open_words(text) for _, text in headlines if text != memory.description):
        return None
    title = subject_terms(f"{memory.stem} {memory.name}".replace("_", " "))
    subject = subject_terms(clause)
    for report in (report for line, text in headlines for report in reports_in(text, line)):
        is_stamp = not report.subject or report.word.isupper()
        is_same = subject <= report.subject | title and (is_stamp or subject or report.subject & title)
        is_whole = not report.subject and clause.strip() == summary.strip()
        is_ours = all(label.lower() in summary.lower() for label in report.labels)
        if (is_same or is_whole) and is_ours and settles(cue, report.word):
            return report
    return None


def _has_number(text: str, value: str) -> bool:
    """Whole, or as the start of a longer version such as 3.11 for 3."""
    return any(f"{number}.".startswith(f"{value}.") for number in _NUMBER.findall(text.replace(",", "")))


def _in_figure(summary: str, memory: Document) -> Overtaken | None:
    """A summary is about its file, so a number that the file has one other value for needs little context."""
    if not is_standing(summary):
        return None
    text = memory.body if summary == memory.description else memory.text
    for ours in quantities_in(plain(summary)):
        if not ours.unit or not ours.written[0].isdigit() or _has_number(text, ours.value):
            continue
        if not may_count(plain(f"{memory.description}\n{memory.body}"), ours.unit):
            continue
        is_count = ours.unit not in MEASURES
        # A count in the thousands is seldom of two things in one note.
        needed = 0.7 if not is_count else 0 if ours.value.isdecimal() and len(ours.value) >= _LARGE else 0.4
        subject = claim(summary).subject
        rivals = [
            (Said(statement.line, statement.text), theirs)
            for statement in own_statements(memory)
            if statement.text != summary and any(map(str.isdigit, statement.text))
            for theirs in claim(statement.text).quantities
            if theirs.unit == ours.unit
            and theirs.value != ours.value
            and shared_share(subject, claim(statement.text).subject) >= needed
            and (needed or len(theirs.value) >= _LARGE)
        ]
        if len({theirs.written for _, theirs in rivals}) == 1:
            places = tuple(dict.fromkeys(place for place, _ in rivals))
            return Overtaken(ours.written, rivals[0][1].written, places, ours)
    return None
