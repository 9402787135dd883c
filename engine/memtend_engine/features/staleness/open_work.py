"""The sentences in which a document calls work open, and those in which it says that the work is over."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.matching.scores import shared_share
from memtend_engine.memo import kept, lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.reading.citations import is_about_project, mentions
from memtend_engine.reading.status import is_live, retired_lines
from memtend_engine.text.code import code_spans
from memtend_engine.text.mentions import MentionKind, find_mentions, has_extension
from memtend_engine.text.progress import (
    BRANCH,
    TICKET,
    UNBUILT,
    done_words,
    labels_in,
    may_say_open,
    open_words,
    settles,
    status_clauses,
    ticket_name,
)
from memtend_engine.text.sentences import Sentence, sentence_at
from memtend_engine.text.terms import terms
from memtend_engine.text.word_lists import DELIVERED

DONE_MARK = "(since done"
_ROLES = (Role.MEMORY, Role.INDEX, Role.AGENT, Role.NOTE, Role.PAGE, Role.INSTRUCTIONS)
_NO_CLAIM = lazy_pattern(
    r"(?i)~~|\b(?:was|were|had|if|when(?:ever)?|unless|while|e\.g|for example|said|says|claimed|nothing|no longer"
    r"|upstream)\b"
)
_ABOUT_DEPLOYING = lazy_pattern(f"(?i){DELIVERED}")
_TO_MAKE = lazy_pattern(r"(?i)\b(?:todo|next(?: up| steps?)?|planned)\W+(?:create|write|add|implement)(?: an?| the)?\b")
_FILLER = lazy_pattern(
    r"(?i)(?:`[^`]*`|[\w.-]+/[\w./-]+|[\W_]|\b(?:is|are|has|have|does|do|and|with|the|an?|new|still|file|module|script"
    r"|function|class|helper|itself)\b)*+"
)
_LINKING = lazy_pattern(r"(?i)\([^()]*\)|`[^`]*`|\b(?:is|are|has|still|now|currently|remains?|status|pr|branch)\b|\W")
_NEAR = 30
_LONGEST_CLAUSE = 1_000
_DEFECT = lazy_pattern(r"(?i)\b(?:(?:un(?:fixed|resolved)|known|open|live) (?:bug|defect)|(?:bug|defect) in|blocker)\b")


class Work(StrEnum):
    TICKET = "ticket"
    BRANCH = "branch"
    NEARBY = "nearby"  # a ticket or branch that other words part from the status, which may be theirs
    FILE = "file"
    DEFECT = "defect"  # in the file of this name


class OpenSentence(NamedTuple):
    """`work` is what it calls open, where that has a name that git can look up."""

    sentence: Sentence
    clause: str
    work: tuple[tuple[Work, str], ...]


def documents_with_open_work(snapshot: Snapshot) -> list[Document]:
    ours = (d for d in snapshot.with_role(*_ROLES) if is_about_project(snapshot, d) and is_live(snapshot, d))
    return [document for document in ours if open_sentences(document)]


@remembered
def claiming_sentences(document: Document) -> list[Sentence]:
    retired = retired_lines(document)
    found = document.sentences
    return [s for s in found if s.block.kind != "verbatim" and s.line not in retired]


@kept
def open_sentences(document: Document) -> list[OpenSentence]:
    sentences = claiming_sentences(document) if may_say_open(document.body) else []
    unmarked = (sentence for sentence in sentences if DONE_MARK not in sentence.text)
    return [*(said for sentence in unmarked for said in _open_parts(sentence)), *_defect(document)]


def _open_parts(sentence: Sentence) -> Iterator[OpenSentence]:
    text = sentence.text
    for _, clause in status_clauses(text) if open_words(text) else ():
        cues = open_words(clause) if len(clause) <= _LONGEST_CLAUSE else []
        if cues and not _NO_CLAIM.search(clause):
            yield OpenSentence(sentence, clause, _work_in(sentence, clause, cues))


def _work_in(sentence: Sentence, clause: str, cues: list[re.Match[str]]) -> tuple[tuple[Work, str], ...]:
    named = [*_unbuilt(clause), *(work for cue in cues for work in _unmerged(sentence, clause, cue))]
    return tuple(dict.fromkeys(named))


def _unbuilt(clause: str) -> Iterator[tuple[Work, str]]:
    cue = UNBUILT.search(clause) or _TO_MAKE.search(clause)
    return _things(clause, *cue.span()) if cue else iter(())


def _things(clause: str, start: int, end: int) -> Iterator[tuple[Work, str]]:
    """The files right beside a span. In "retries in `a.py` are not built" the file is a place."""
    mentions = find_mentions(clause, code_spans(clause))
    is_label = _FILLER.fullmatch(clause[:start]) is not None or clause[end : end + 3].lstrip("*").startswith(":")
    for mention in mentions:
        if mention.start >= end:
            # "Add `cache_size` to the docs" makes nothing of that name.
            is_put = re.match(r"[()`]* (?:to|in|into|support|tests?|call)\b", clause[mention.end :])
            is_beside = is_label and not is_put and bool(_FILLER.fullmatch(clause[end : mention.start]))
        else:
            lead = re.split(r"[:,] ", clause[:start])[-1]
            is_put = re.match(r" (?:to|in|into|for|on)\b", clause[end:])
            is_beside = mention.start >= start - len(lead) and not is_put and bool(_FILLER.fullmatch(lead))
        if is_beside and mention.kind is MentionKind.PATH and has_extension(mention.name):
            yield Work.FILE, mention.name


def _unmerged(sentence: Sentence, clause: str, cue: re.Match[str]) -> Iterator[tuple[Work, str]]:
    """The ticket or branch nearest to the word of status, unless the clause calls that one done."""
    if _ABOUT_DEPLOYING.search(cue[0]):
        return
    named = [(m, Work.TICKET, ticket_name(m)) for m in TICKET.finditer(clause)]
    named += [(m, Work.BRANCH, m[0]) for m in BRANCH.finditer(clause)]
    is_row = sentence.block.kind == "row"
    for match, kind, name in sorted(named, key=lambda found: abs(found[0].start() - cue.start()))[:1]:
        low, high = sorted((match.span(), cue.span()))
        between = clause[low[1] : high[0]]
        is_before = match.start() < cue.start()
        # "Blocked on #12" and "open question on #12" call something else open.
        is_bound = is_before or re.fullmatch(r"(?i)[\W_]*(?:(?:in|as) )?(?:(?:pr|issue|branch)\W*)?", between)
        is_near = len(between) <= _NEAR or (is_row and len(named) == 1)
        if is_bound and is_near and not done_words(clause[max(0, low[0] - 16) : high[1]]):
            is_direct = is_row or len(_LINKING.sub(" ", between).split()) < 2
            yield kind if is_direct else Work.NEARBY, name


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
    for sentence in document.sentences:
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


def _defect(document: Document) -> Iterator[OpenSentence]:
    """The first sentence with the path of a file that the description calls faulty."""
    summary = document.description
    if not _DEFECT.search(summary) or done_words(summary) or _NO_CLAIM.search(summary):
        return
    names = re.findall(r"[\w.-]+\.\w+", summary)
    for mention in mentions(document):
        is_named = mention.kind is MentionKind.PATH and mention.name.rpartition("/")[2] in names
        if is_named and mention.start >= document.header.end and not mention.in_fence:
            sentence = sentence_at(document.text, mention.start)
            if DONE_MARK not in sentence.text:
                yield OpenSentence(sentence, summary, ((Work.DEFECT, mention.name),))
            return
