"""The sentences in which a document calls work open, and what each says is open."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.code.own_code import is_code
from memtend_engine.memo import kept, lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.reading.citations import is_about_project
from memtend_engine.reading.status import is_live, retired_lines
from memtend_engine.text.code import code_spans
from memtend_engine.text.mentions import MentionKind, find_mentions, has_extension
from memtend_engine.text.progress import (
    BRANCH,
    TICKET,
    UNBUILT,
    done_words,
    may_say_open,
    open_words,
    status_clauses,
    ticket_name,
)
from memtend_engine.text.sentences import Block, Sentence, find_sentences

DONE_MARK = "(since done"
_ROLES = (Role.MEMORY, Role.INDEX, Role.AGENT, Role.NOTE, Role.PAGE, Role.INSTRUCTIONS)
_NO_CLAIM = lazy_pattern(
    r"(?i)~~|\b(?:was|were|had|if|when(?:ever)?|unless|while|e\.g|for example|said|says|claimed|nothing|no longer)\b"
)
_FOREIGN = lazy_pattern(r"(?i)\b(?:upstream|(?:other|another|their|separate) (?:repo|project))")
_ABOUT_DEPLOYING = lazy_pattern(r"(?i)deployed|released|shipped")
_TO_MAKE = lazy_pattern(
    r"(?i)(?:\b(?:todo|next(?: up| steps?)?|planned)\W+|\[ \] )(?:create|write|add|implement)(?: an?| the)?\b"
)
_FILLER = lazy_pattern(
    r"(?i)(?:`[^`]*`|[\w.-]+/[\w./-]+|[\W_]|\b(?:is|are|has|have|does|do|and|with|the|an?|new|still|file|module|script"
    r"|function|class|helper|itself)\b)*+"
)
_LACKING = lazy_pattern(r"(?i)\byet\b|todo|unfixed")
_NEAR = 30
_LONGEST_CLAUSE = 1_000
_SPRINT = lazy_pattern(
    r"(?i)\b(?:(sprint|iteration) (\d+) (?:is |remains )?(?:now |currently |still )?"
    r"(?:active|current|underway|in progress)"
    r"|(?:current|active) (sprint|iteration)(?: is)?[:*\s]+(?:\3 )?(\d+))\b"
)
_DEFECT = lazy_pattern(
    r"(?i)\b(?:(?:un(?:fixed|resolved)|known|open|live) (?:bug|defect)|(?:bug|defect) in|blocker|not yet fixed)\b"
)


class Work(StrEnum):
    TICKET = "ticket"
    BRANCH = "branch"
    FILE = "file"
    SYMBOL = "symbol"
    SPRINT = "sprint"
    IN_FILE = "in file"  # something is said to be wrong or lacking in the file of this name


class OpenSentence(NamedTuple):
    """`work` is what it calls open, where that has a name that git can look up."""

    sentence: Sentence
    words: str
    clause: str
    work: tuple[tuple[Work, str], ...]


def documents_with_open_work(snapshot: Snapshot) -> list[Document]:
    ours = (d for d in snapshot.with_role(*_ROLES) if is_about_project(snapshot, d) and is_live(snapshot, d))
    return [document for document in ours if open_sentences(document)]


@remembered
def claiming_sentences(document: Document) -> list[Sentence]:
    retired = retired_lines(document)
    found = find_sentences(document.text, document.header.end)
    return [s for s in found if s.block.kind != "verbatim" and s.line not in retired]


def _running_sprint(text: str) -> re.Match[str] | None:
    return _SPRINT.search(text) if "print" in text or "teration" in text else None


def _has_hint(text: str) -> bool:
    return may_say_open(text) or _running_sprint(text) is not None


@kept
def open_sentences(document: Document) -> list[OpenSentence]:
    if not (_has_hint(document.text) or "[ ]" in document.text or _DEFECT.search(document.description)):
        return []
    found: list[OpenSentence] = []
    lead_in: Sentence | None = None
    for sentence in claiming_sentences(document):
        text, kind = sentence.text, sentence.block.kind
        is_unticked = "[ ]" in document.text[sentence.block.start : sentence.block.text_start]
        if DONE_MARK not in text:
            if is_unticked and sentence.start == sentence.block.text_start:
                found += _unticked(sentence)
            else:
                found += _open_parts(sentence)
            if lead_in and kind == "item" and sentence.start == sentence.block.text_start and not done_words(text):
                found += _listed_as_unbuilt(lead_in, sentence)
        if kind != "item":
            is_lead_in = kind == "heading" or text.rstrip("*").endswith(":")
            is_bare = is_lead_in and UNBUILT.search(text) and _FILLER.fullmatch(UNBUILT.sub("", text))
            lead_in = sentence if is_bare else None
    return [*found, *_in_description(document), *_defect(document)]


def _open_parts(sentence: Sentence) -> Iterator[OpenSentence]:
    text = sentence.text
    if (sprint := _running_sprint(text)) and not _NO_CLAIM.search(text):
        name = f"{sprint[1] or sprint[3]} {int(sprint[2] or sprint[4])}".lower()
        yield OpenSentence(sentence, sprint[0], text, ((Work.SPRINT, name),))
        return
    for _, clause in status_clauses(text) if open_words(text) else ():
        cues = open_words(clause) if len(clause) <= _LONGEST_CLAUSE else []
        if cues and not _NO_CLAIM.search(clause):
            named = () if _FOREIGN.search(text) else _work_in(sentence, clause, cues)
            yield OpenSentence(sentence, cues[0][0], clause, named)


def _work_in(sentence: Sentence, clause: str, cues: list[re.Match[str]]) -> tuple[tuple[Work, str], ...]:
    named = [*_unbuilt(clause), *(work for cue in cues for work in _unmerged(sentence, clause, cue))]
    if not named and _LACKING.search(cues[0][0]):
        named = [(Work.IN_FILE, file) for file in _files(clause)]
    return tuple(dict.fromkeys(named))


def _in_description(document: Document) -> Iterator[OpenSentence]:
    field, text = document.header.field("description"), document.description
    if field and DONE_MARK not in text:
        # It has a line, but no place in the body.
        sentence = Sentence(text, 0, 0, field.line, Block("paragraph", 0, 0, 0, field.line))
        yield from (said for said in _open_parts(sentence) if said.work)


def _unticked(sentence: Sentence) -> Iterator[OpenSentence]:
    if work := tuple(_unbuilt(f"[ ] {sentence.text}")):
        yield OpenSentence(sentence, "[ ]", sentence.text, work)


def _listed_as_unbuilt(lead_in: Sentence, item: Sentence) -> Iterator[OpenSentence]:
    if work := tuple(_things(item.text, 0, 0)):
        yield OpenSentence(item, lead_in.text.strip("*: "), item.text, work)


def _unbuilt(clause: str) -> Iterator[tuple[Work, str]]:
    cue = UNBUILT.search(clause) or _TO_MAKE.search(clause)
    return _things(clause, *cue.span()) if cue else iter(())


def _things(clause: str, start: int, end: int) -> Iterator[tuple[Work, str]]:
    """The files and symbols right beside a span. In "retries in `a.py` are not built" the file is a place."""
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
        elif is_beside and mention.kind is MentionKind.SYMBOL and not mention.name.startswith("-"):
            yield Work.SYMBOL, mention.name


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
            yield kind, name


def _files(text: str) -> list[str]:
    return [m.name for m in find_mentions(text, code_spans(text)) if m.kind is MentionKind.PATH and is_code(m.name)]


def _defect(document: Document) -> Iterator[OpenSentence]:
    """A memory whose description reports a defect in a file, and which nowhere says that it was mended."""
    summary = document.description
    if not (cue := _DEFECT.search(summary)) or done_words(summary) or _NO_CLAIM.search(summary):
        return
    names = {name.rpartition("/")[2] for name in re.findall(r"[\w./-]+\.\w+", summary)}
    for sentence in claiming_sentences(document):
        if named := [file for file in _files(sentence.text) if file.rpartition("/")[2] in names]:
            if DONE_MARK not in sentence.text:
                yield OpenSentence(sentence, cue[0], summary, ((Work.IN_FILE, named[0]),))
            return
