import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.staleness.open_work import (
    DoneReport,
    answer_to,
    claiming_sentences,
    labels_before,
    reports_in,
    subject_terms,
)
from memtend_engine.findings import Finding, Former, Place, Rule, Severity
from memtend_engine.matching.numbers import MEASURES, Quantity, may_count, quantities_in
from memtend_engine.matching.opposites import claim, plain, subject_of
from memtend_engine.matching.passages import hook_statement, is_standing, own_statements
from memtend_engine.matching.scores import shared_share
from memtend_engine.memo import kept_with_text, lazy_pattern
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.status import PERSONAL_TYPES, is_live
from memtend_engine.store.index_edits import set_hook
from memtend_engine.text.frontmatter import set_field
from memtend_engine.text.index import HOOK_LIMIT
from memtend_engine.text.lines import replace_lines
from memtend_engine.text.progress import done_words, open_words, settles, status_clauses
from memtend_engine.text.sentences import as_cell
from memtend_engine.text.words import shorten

_NUMBER = lazy_pattern(r"\d(?<![\d.]\d)[\d.]*")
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
    is_proven: bool = False
    """The file stamps the work as done, or says so under the same ticket or stage. Like words only make it likely."""


@kept_with_text
def overtaken(memory: Document, summary: str) -> Overtaken | None:
    return _in_status(summary, memory) or (_in_figure(summary, memory) if _NUMBER.search(summary) else None)


def _in_status(summary: str, memory: Document) -> Overtaken | None:
    if memory.type in PERSONAL_TYPES or not open_words(summary):
        return None
    for _, clause in status_clauses(summary):
        if found := open_words(clause):
            field = memory.header.field("description")
            own_line = field.line if field and summary == memory.description else 0
            answer = answer_to(memory, clause, own_line)
            if not answer and not done_words(summary) and not labels_before(clause, found[0]):
                answer = _stamped_done(summary, clause, memory)
            if answer:
                is_proven = bool(answer.labels) or answer.word.isupper() or not answer.subject
                return Overtaken(found[0][0], answer.word, (Said(answer.line, answer.sentence),), is_proven=is_proven)
    return None


def _stamped_done(summary: str, clause: str, memory: Document) -> DoneReport | None:
    """The memory opens with a word such as DONE, in capitals or on its own, and says it of the same work."""
    cue, title = open_words(clause)[0][0], subject_terms(f"{memory.stem} {memory.name}".replace("_", " "))
    for sentence in claiming_sentences(memory)[:_OPENING_SENTENCES]:
        for report in reports_in(sentence.text, sentence.line):
            is_stamp = report.word.isupper() or not report.subject
            is_ours = all(label.lower() in summary.lower() for label in report.labels)
            is_whole = not report.subject and clause.strip() == summary.strip()
            is_same = is_whole or subject_terms(clause) <= report.subject | title
            if is_stamp and is_ours and is_same and settles(cue, report.word):
                return report
    return None


def _has_number(text: str, value: str) -> bool:
    """Whole, or as the start of a longer version such as 3.11 for 3."""
    return any(f"{number}.".startswith(f"{value}.") for number in _NUMBER.findall(text.replace(",", "")))


def _in_figure(summary: str, memory: Document) -> Overtaken | None:
    """A summary is about its file, so a number that the file has one other value for needs little context."""
    is_description = summary == memory.description
    text = memory.body if is_description else memory.text
    for ours in quantities_in(plain(summary)):
        if not ours.unit or not ours.written[0].isdigit() or _has_number(text, ours.value):
            continue
        rest = memory.body if is_description else f"{memory.description}\n{memory.body}"
        if not may_count(plain(rest), ours.unit) or not is_standing(summary):
            continue
        is_count = ours.unit not in MEASURES
        # A count in the thousands is seldom of two things in one note.
        needed = 0.7 if not is_count else 0 if ours.value.isdecimal() and len(ours.value) >= _LARGE else 0.4
        rivals = [
            (Said(statement.line, statement.text), theirs)
            for statement in own_statements(memory)
            if statement.text != summary and any(map(str.isdigit, statement.text))
            for theirs in quantities_in(plain(statement.text))
            if theirs.unit == ours.unit
            and theirs.value != ours.value
            and shared_share(claim(summary).subject, claim(statement.text).subject) >= needed
            and (needed or len(theirs.value) >= _LARGE)
        ]
        if len({theirs.written for _, theirs in rivals}) == 1:
            places = tuple(dict.fromkeys(place for place, _ in rivals))
            return Overtaken(ours.written, rivals[0][1].written, places, ours)
    return None


_LONGEST_PROOF = 200


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for memory in snapshot.with_role(Role.MEMORY):
        if not is_live(snapshot, memory):
            continue
        hook, field = hook_statement(snapshot, memory), memory.header.field("description")
        in_description = overtaken(memory, memory.description) if field else None
        if hook and (change := overtaken(memory, hook.text)):
            yield _of_hook(Place(hook.path, hook.line), hook.text, memory, change, is_described=not in_description)
            if hook.text == memory.description:
                continue
        if field and in_description:
            yield _finding(Place(memory.path, field.line), memory.description, memory, in_description)._replace(
                subject="description", fixes=tuple(_rewordings(memory, memory.description, in_description))
            )


def _finding(at: Place, summary: str, memory: Document, change: Overtaken) -> Finding:
    where = "Its description" if at.path == memory.path else f"The index line of {memory.file_name}"
    old, new = (change.old, change.new) if change.figure else (f"“{change.old}”", f"“{change.new}”")
    return Finding(
        at.path,
        at.line,
        memory.file_name,
        f"{where} says {old}, but the file says {new}",
        related=tuple(Place(memory.path, line) for line, _ in change.places),
        severity=Severity.WARNING if change.is_proven else Severity.NOTE,
        about=summary,
        quote=summary,
        proof=tuple(
            f"Line {n} of {memory.file_name} says: {shorten(text, _LONGEST_PROOF)}" for n, text in change.places
        ),
    )


def _of_hook(at: Place, hook: str, memory: Document, change: Overtaken, *, is_described: bool) -> Finding:
    fixes = list(_rewordings(memory, hook, change))
    description = memory.description
    if is_described and description and description != hook and len(description) <= HOOK_LIMIT:
        # Nothing is guessed or lost if the description gives the new status, and the hook said nothing else.
        gives_status = not change.figure and done_words(description) and not open_words(description)
        is_decided = change.is_proven and bool(gives_status) and subject_terms(hook) <= subject_terms(description)
        copying = Intent(
            "Use the file's description as its index line",
            lambda edits: set_hook(edits, memory.path, edits.document(memory.path).description),
            kind="refresh-hook",
            recommended=is_decided,
        )
        fixes.insert(len(fixes) if change.figure else 0, copying)
    texts = [hook, *(text for _, text in change.places)]
    subject, about = subject_of(texts, change.figure), "\0".join(sorted(texts))
    formerly = tuple(Former("conflict", path, subject, about) for path in (at.path, memory.path) if change.figure)
    return _finding(at, hook, memory, change)._replace(fixes=tuple(fixes), formerly=formerly)


def _rewordings(memory: Document, summary: str, change: Overtaken) -> Iterator[Intent]:
    """Only offered: of two figures, the summary's may be the newer."""
    if change.figure:
        figure = rf"(?i)(?<![\w.,]){re.escape(change.old)}(?![\d]|[.,]\d)"
        reworded, count = re.subn(figure, change.new, summary)
        if count == 1:
            yield _replacing(memory.path, summary, reworded, f"Say {change.new}, as the file does", "update-figure")


def _replacing(path: str, old: str, new: str, title: str, kind: str) -> Intent:
    """In the index line and the description alike, wherever the old words stand."""

    def edit(edits: Edits) -> None:
        memory = edits.document(path)
        hook = hook_statement(edits.snapshot, memory)
        index = edits.document(hook.path) if hook and hook.text == old else None
        if index is None and memory.description != old:
            raise Refusal(f"The summary of {edits.short(path)} has changed since it was checked")
        if hook and index:
            # In place, so that the rest of its line stays as it was written.
            before, found, after = index.line(hook.line).rpartition(old)
            if not found:
                raise Refusal(f"The index line of {edits.short(path)} runs over several lines; edit it by hand")
            words = as_cell(new) if index.index_lines[hook.line - 1].is_row else new
            edits.write(index.path, replace_lines(index.text, hook.line, hook.line, [before + words + after]))
        if memory.description == old:
            edits.write(path, set_field(memory.text, "description", new), keep_age=True)

    return Intent(title, edit, kind=kind)


RULE = Rule(
    "hook-outdated",
    Severity.WARNING,
    harm=85,
    summary="An index line or description gives a status or figure that its own file has overtaken",
    why="The agent reads the summary at every start, and may never open the file that corrects it.",
    check=check,
)
