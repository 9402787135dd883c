"""Entries that say the same thing, in files that hold many: per-agent files, Hermes files, an index's own content."""

import re
from math import sqrt
from typing import NamedTuple

from memtend_engine.matching.candidates import candidates
from memtend_engine.matching.opposites import agrees, opposes
from memtend_engine.matching.passages import Passage, holds_entries, is_delimited, passages_of
from memtend_engine.matching.scores import shared_share
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role, Snapshot, Store
from memtend_engine.store.status import is_retired
from memtend_engine.text.terms import terms

_LEAST = 0.7
_SURE = 0.8
_COMMENT = re.compile(r"<!--.{0,300}?-->")


class Twins(NamedTuple):
    """`fuller` says at least as much as `lesser`, if `is_sure`."""

    fuller: Passage
    lesser: Passage
    score: float
    is_sure: bool


@remembered
def repeated_entries(snapshot: Snapshot) -> list[Twins]:
    """Only within a store: what several agents each hold is a pattern to promote."""
    stores: dict[Store, list[Document]] = {}
    for document in filter(holds_entries, snapshot.with_role(Role.AGENT, Role.NOTE, Role.INDEX)):
        if not is_retired(snapshot, document):
            stores.setdefault(document.store, []).append(document)
    return sorted((twins for files in stores.values() for twins in _within(files)), key=lambda twins: -twins.score)


def _within(files: list[Document]) -> list[Twins]:
    found = [
        (document, entry, has)
        for document in files
        for entry in passages_of(document)
        if len(has := frozenset(terms(_COMMENT.sub("", entry.text)))) > (not is_delimited(document))
        and not entry.text.rstrip("*").endswith(":")
    ]
    best: dict[Passage, Twins] = {}
    for i, j in candidates([sorted(has) for _, _, has in found], len(found)):
        (first_file, first, ours), (second_file, second, theirs) = found[i], found[j]
        shared = shared_share(ours, theirs)
        if shared < _LEAST or opposes(first.text, second.text) or not agrees(first.text, second.text):
            continue
        # A short or indented line leans on what stands above it: "Status: done" under each of two headings.
        stands_alone = is_delimited(first_file) or _context(first_file, first) == _context(second_file, second)
        stands_alone = stands_alone or (min(len(ours), len(theirs)) > 3 and first_file.role is not Role.INDEX)
        is_sure = stands_alone and shared >= _SURE and (ours <= theirs or theirs <= ours)
        fuller, lesser = (second, first) if len(theirs) > len(ours) else (first, second)
        twins = Twins(fuller, lesser, round(100 * (sqrt(shared) if is_sure else shared * 0.7), 1), is_sure)
        if lesser not in best or twins.score > best[lesser].score:
            best[lesser] = twins
    return list(best.values())


def _context(document: Document, entry: Passage) -> int:
    """The line of the heading or bullet that an entry hangs from."""
    if document.line(entry.line)[:1] in " \t":
        return next((n for n in range(entry.line, 0, -1) if document.line(n)[:1] not in " \t"), 0)
    if document.role is Role.AGENT:
        return 0
    return max((section.line for section in document.sections if section.line < entry.line), default=0)
