"""Entries that say the same thing, in files that hold many: instructions, per-agent files, an index's own content."""

from math import sqrt
from typing import NamedTuple

from memtend_engine.features.overlaps.repeated_sentences import repeated_sentences
from memtend_engine.matching.candidates import candidates
from memtend_engine.matching.negation import inverts_its_list
from memtend_engine.matching.opposites import agrees, opposes
from memtend_engine.matching.paraphrase import are_reversed
from memtend_engine.matching.passages import Passage, holds_entries, is_delimited, labels_above, passages_of
from memtend_engine.matching.scope import Scope, scope_of
from memtend_engine.matching.scores import shared_share
from memtend_engine.matching.statements import Statement, is_whole
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, Store
from memtend_engine.reading.records import dated_lines
from memtend_engine.reading.status import is_live
from memtend_engine.store.projections import projected_lines
from memtend_engine.text.index import LIST_ITEM
from memtend_engine.text.lines import margin
from memtend_engine.text.terms import terms

_LEAST = 0.7
_SURE = 0.8
_DEEP = 4
_LIKELY_SCORE = 80
_RELATED_SCORE = 70
_TERMS_OF_A_SENTENCE = 4
_WORDS_OF_A_LONG_LINE = 10
_STEP = lazy_pattern(r"\s*\d+[.)] ")
_DETAIL = lazy_pattern(r"(?<=\w )[A-Z]\b|`[^`]+`")
_COMMENT = lazy_pattern(r"<!--.{0,300}?-->")


class Twins(NamedTuple):
    """`fuller` says at least as much as `lesser`, if `is_sure`."""

    fuller: Passage
    lesser: Passage
    score: float
    is_sure: bool
    is_likely: bool = False
    """A whole sentence again, but under another heading or with a word more, so perhaps on purpose."""


@remembered
def repeated_entries(snapshot: Snapshot) -> list[Twins]:
    """Only within a store or one instruction file: what several agents each hold is a pattern to promote."""
    read_together: dict[Store | str, list[Document]] = {}
    for document in snapshot.with_role(Role.AGENT, Role.NOTE, Role.INDEX, Role.INSTRUCTIONS):
        is_instructions = document.role is Role.INSTRUCTIONS and not document.store.is_inherited
        if (is_instructions or holds_entries(document)) and is_live(snapshot, document):
            read_together.setdefault(document.path if is_instructions else document.store, []).append(document)
    found = (twins for files in read_together.values() for twins in _within(snapshot, files))
    return sorted(found, key=lambda twins: -twins.score)


@remembered
def _entries(document: Document) -> list[tuple[Passage, frozenset[str]]]:
    return [
        (entry, has)
        for entry in passages_of(document)
        if len(has := frozenset(terms(_COMMENT.sub("", entry.text)))) > (not is_delimited(document))
        and not entry.text.rstrip("*").endswith(":")
        and entry.line not in projected_lines(document)
    ]


def _within(snapshot: Snapshot, files: list[Document]) -> list[Twins]:
    found = [entry for document in files for entry in _entries(document)]
    best: dict[Passage, Twins] = {}
    for i, j in candidates([sorted(has) for _, has in found], len(found)):
        (first, ours), (second, theirs) = found[i], found[j]
        shared = shared_share(ours, theirs)
        if shared < _LEAST or opposes(first.text, second.text) or not agrees(first.text, second.text):
            continue
        fuller, lesser = (second, first) if len(theirs) > len(ours) else (first, second)
        is_copy = shared >= _SURE and (ours <= theirs or theirs <= ours) and not _differ_in_detail(first, second)
        is_sure, is_likely = _certainty(snapshot, fuller, lesser) if is_copy else (False, False)
        if snapshot.documents[first.path].role is Role.INSTRUCTIONS and not (is_sure or is_likely):
            continue
        score = round(100 * sqrt(shared) if is_sure else shared * (_LIKELY_SCORE if is_likely else _RELATED_SCORE), 1)
        if lesser not in best or score > best[lesser].score:
            best[lesser] = Twins(fuller, lesser, score, is_sure, is_likely)
    repeated = {(entry.path, n) for entry in best for n in range(entry.line, entry.last_line + 1)}
    for first, later in (pair for d in files if not is_delimited(d) for pair in repeated_sentences(d)):
        if repeated.isdisjoint((first[:2], later[:2])) and any(_certainty(snapshot, first, later)):
            best[later] = Twins(first, later, _LIKELY_SCORE, False, True)
    return list(best.values())


def _differ_in_detail(one: Passage, other: Passage) -> bool:
    """In what terms leave out: the order around "before", the letter of "plan A", or an option in a command."""
    ours, theirs = (set(_DETAIL.findall(entry.text)) for entry in (one, other))
    return bool(ours - theirs and theirs - ours) or are_reversed(one.text, other.text)


def _parent_item(document: Document, line: int) -> str | None:
    """The list item under which this line is nested, and of which it therefore speaks."""
    indent = margin(document.line(line))
    above = (document.line(n) for n in range(line - 1, 0, -1)) if indent else ()
    parent = next((text for text in above if text.strip() and margin(text) < indent), "")
    return parent.strip() if LIST_ITEM.match(parent) else None


def _certainty(snapshot: Snapshot, fuller: Passage, lesser: Passage) -> tuple[bool, bool]:
    """Whether the lesser is surely needless, and whether it is only likely to be."""
    a, b = snapshot.documents[fuller.path], snapshot.documents[lesser.path]
    if is_delimited(a) and is_delimited(b):
        return True, False
    # A step is repeated because it is done twice, and a dated entry tells of its own day.
    if any(_STEP.match(d.line(e.line)) or e.line in dated_lines(d) for d, e in ((a, fuller), (b, lesser))):
        return False, False
    # What is indented this far belongs to all that stands over it, as in YAML, so only its own list can repeat it.
    if (indent := max(margin(a.line(fuller.line)), margin(b.line(lesser.line)))) >= _DEEP:
        first, last = sorted((fuller.line, lesser.line))
        if a is not b or any(margin(a.line(n)) < indent for n in range(first, last + 1)):
            return False, False
    parents = {_parent_item(a, fuller.line), _parent_item(b, lesser.line)}
    if len(parents) > 1 and None not in parents:
        return False, False
    scope = scope_of(snapshot, *(Statement(e.path, e.line, e.text, e.path) for e in (fuller, lesser)))
    ours, theirs = labels_above(a, fuller.line), labels_above(b, lesser.line)
    if any(map(inverts_its_list, ours)) != any(map(inverts_its_list, theirs)):
        return False, False
    is_in_one_list = a is b and ours == theirs
    # A fragment leans on what stands above it: "Status: done" under each of two headings.
    stands_alone = is_whole(lesser.text) or len(lesser.text.split()) >= _WORDS_OF_A_LONG_LINE
    # A word more may be a condition, or name another thing.
    is_same = set(terms(fuller.text)) == set(terms(lesser.text))
    if scope is Scope.SAME and is_same and (is_in_one_list or stands_alone):
        return True, False
    is_sentence = stands_alone and len(set(terms(lesser.text))) >= _TERMS_OF_A_SENTENCE
    return False, scope > Scope.NARROWER and is_sentence
