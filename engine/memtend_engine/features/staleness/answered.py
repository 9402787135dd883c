"""Where a file itself says that something which is called open is over."""

import re
from typing import NamedTuple

from memtend_engine.matching.scores import shared_share
from memtend_engine.memo import remembered
from memtend_engine.model import Document
from memtend_engine.text.progress import done_words, labels_in, open_words, settles, status_clauses
from memtend_engine.text.sentences import find_sentences
from memtend_engine.text.terms import terms

_STATUS_TERMS = frozenset(
    terms(
        "open question issue bug todo next still yet not now status currently planned pending blocked resolved done "
        "fixed build built implementation implemented work started shipped merged complete completed update pr"
    )
)
_SAME_QUESTION = 0.75
_BESIDE = 40


class DoneReport(NamedTuple):
    """One clause that reports something as done. `labels` are the tickets and stages that it says this of."""

    line: int
    sentence: str
    word: str
    labels: frozenset[str]
    subject: frozenset[str]


def subject_terms(clause: str) -> frozenset[str]:
    """What a clause is about, without its status and its dates."""
    return frozenset(terms(re.sub(r"\d{4}-\d\d-\d\d", "", clause))) - _STATUS_TERMS


def labels_before(clause: str, cue: re.Match[str]) -> frozenset[str]:
    """The work that a word of status is said of: what is named just before it, else right after its colon."""
    before = re.split(r", | \+ | and (?=\w+ )", clause[: cue.start()])[-1][-_BESIDE:]
    after = re.match(r"[*\s]*[:=][*\s]*(\S+(?: \S+)?)", clause[cue.end() :])
    return labels_in(before) or labels_in(after[1] if after else "")


def reports_in(text: str, line: int) -> list[DoneReport]:
    if not done_words(text):
        return []
    return [
        DoneReport(line, text, cue[0], labels_before(clause, cue), subject_terms(clause))
        for _, clause in status_clauses(text)
        if not open_words(clause)
        for cue in done_words(clause)
    ]


@remembered
def done_reports(document: Document) -> list[DoneReport]:
    """In the description too, and under headings such as Done."""
    field = document.header.field("description")
    found = reports_in(document.description, field.line) if field else []
    for sentence in find_sentences(document.text, document.header.end):
        if sentence.block.kind != "verbatim":
            found += reports_in(sentence.text, sentence.line)
    return found


def answer_to(document: Document, clause: str, line: int = 0) -> DoneReport | None:
    """Agents both prepend and append, so the answer may stand anywhere but on the same line."""
    cues = open_words(clause)
    if not cues:
        return None
    labels, subject = labels_before(clause, cues[0]), subject_terms(clause)
    if not labels and len(subject) < 2:
        return None
    rest = subject - subject_terms(" ".join(labels))
    reports = done_reports(document)
    if labels:
        # "Phase 2 load test is next" is about one part of a phase, which may be done but for that.
        alike = (report for report in reports if labels <= report.labels and len(rest - report.subject) <= 1)
    else:
        alike = (r for r in reports if not r.labels and shared_share(subject, r.subject) >= _SAME_QUESTION)
    return next((report for report in alike if report.line != line and settles(cues[0][0], report.word)), None)
