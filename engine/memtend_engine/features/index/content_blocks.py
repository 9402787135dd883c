"""Stretches of an index that are content rather than pointers, and how it reads once entries stand for them."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from memtend_engine.features.index.pieces import pieces_of
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Snapshot
from memtend_engine.store.resolving import edges
from memtend_engine.text.index import IndexLine, LineKind
from memtend_engine.text.index_lines import heading_level
from memtend_engine.text.language import is_surely_english, may_give_orders
from memtend_engine.text.links import find_links
from memtend_engine.text.word_lists import ORDER
from memtend_engine.text.words import fold

_FEWEST_LINES = 4
_FEWEST_CHARACTERS = 600
COMMAND = lazy_pattern(rf"(?i)\b(?:{ORDER}|before every)\b")


class ContentBlock(NamedTuple):
    """`first` is the heading's line where the block is all that the heading holds."""

    title: str
    first: int
    last: int
    lines: tuple[str, ...]
    owns_heading: bool
    is_whole: bool
    """False if it is tied to text outside it, and so cannot be moved alone."""
    parents: tuple[str, ...] = ()
    """The headings above its own, each with the text that stands directly under it."""

    @property
    def content(self) -> tuple[str, ...]:
        return self.lines[self.owns_heading :]

    @property
    def is_section(self) -> bool:
        """All that a top-level heading holds, so that no other heading gives it a meaning."""
        return self.owns_heading and not any(parent.lstrip().startswith("##") for parent in self.parents)

    @property
    def is_reference(self) -> bool:
        """A whole top-level section, in words that we can read, with no order or warning in it or above it."""
        text = "\n".join(self.lines)
        stands_alone = self.is_whole and self.is_section
        return stands_alone and is_surely_english(text) and not any(map(may_give_orders, (text, *self.parents)))

    @property
    def is_rules(self) -> bool:
        filled = [line for line in self.content if line.strip()]
        return sum(bool(COMMAND.search(line)) for line in filled) * 3 >= len(filled)


@remembered
def content_blocks(index: Document) -> list[ContentBlock]:
    blocks = []
    lines = index.index_lines
    for first, last in _runs(index):
        filled = [line.text for line in lines[first : last + 1] if line.kind is LineKind.CONTENT]
        if len(filled) < _FEWEST_LINES and sum(map(len, filled)) < _FEWEST_CHARACTERS:
            continue
        above = next((n for n in range(first - 1, -1, -1) if lines[n].kind is not LineKind.BLANK), None)
        below = next((n for n in range(last + 1, len(lines)) if lines[n].kind not in _NEUTRAL), None)
        title, start = "", first
        if above is not None and lines[above].kind is LineKind.HEADING:
            title, level = lines[above].title, heading_level(lines[above])
            is_all = below is None or (lines[below].kind is LineKind.HEADING and heading_level(lines[below]) <= level)
            start = above if level > 1 and is_all else first
        owns = start < first
        texts = tuple(line.text for line in lines[start : last + 1])
        is_whole = not _is_tied(index, range(first, last + 1))
        blocks.append(ContentBlock(title, start + 1, last + 1, texts, owns, is_whole, _parents(index, start + 1)))
    return blocks


def _parents(index: Document, number: int) -> tuple[str, ...]:
    found = []
    for section in (s for s in index.sections if s.line < number <= s.last_line):
        under = takewhile(lambda line: line.kind is not LineKind.HEADING, index.index_lines[section.line : number - 1])
        found.append("\n".join([index.line(section.line), *(line.text for line in under if not line.links)]))
    return tuple(found)


_NEUTRAL = (LineKind.BLANK, LineKind.FRAME, LineKind.HIDDEN)


def _is_tied(index: Document, block: range) -> bool:
    """Whether it holds part of a piece, or only one of a piece and what that needs. Its headings go along anyway."""
    lines = index.index_lines
    for piece in pieces_of(index):
        parts = (part for part in piece.parts if lines[part.start].kind is not LineKind.HEADING)
        if len({n in block for part in parts for n in (part.start, part[-1])}) > 1:
            return True
    return any("](#" in lines[n].text for n in block)


def _runs(index: Document) -> Iterator[tuple[int, int]]:
    """A content line that links to a memory is that memory's way in, so it ends a run and stays."""
    first = last = None
    table_start = None
    for n, line in enumerate(index.index_lines):
        if line.kind is LineKind.CONTENT and not line.links:
            if first is None:
                first = n if table_start is None else table_start
            last = n
        elif line.kind is LineKind.FRAME and "|" in line.text:
            table_start = n if table_start is None else table_start
            continue
        elif line.kind not in (LineKind.BLANK, LineKind.FRAME) and first is not None and last is not None:
            yield first, last
            first = None
        table_start = None
    if first is not None and last is not None:
        yield first, last


NOTES_HEADING = "Notes by topic"
_BLANK = IndexLine("", LineKind.BLANK)


def with_entries(snapshot: Snapshot, index: Document, entries: Mapping[ContentBlock, str]) -> list[IndexLine]:
    """Each entry stands where its block stood, but those of whole sections form one list, where the first of them was.

    A heading and a blank line for each entry would take three times the room, and only repeat its title.
    """
    slots = [[line] for line in index.index_lines]
    # A heading that holds a link is the way in to its file, and stays.
    sections = sorted((b for b in entries if b.is_section and not find_links(b.lines[0])), key=lambda b: b.first)
    if len(sections) < 2 or linked_headings(snapshot, index):
        sections = []
    for block, entry in entries.items():
        start = block.first - 1 + block.owns_heading
        slots[start : block.last] = [[IndexLine(entry, LineKind.ENTRY)], *[[]] * (block.last - start - 1)]
    for block in sections:
        end = block.last
        while end < len(slots) and index.lines[end].strip() in ("", "---"):
            end += 1
        slots[block.first - 1 : end] = [[]] * (end - block.first + 1)
    if sections:
        heading = IndexLine(f"{sections[0].lines[0].split()[0]} {NOTES_HEADING}", LineKind.HEADING)
        listed = (IndexLine(entries[block], LineKind.ENTRY) for block in sorted(sections, key=lambda b: not b.is_rules))
        slots[sections[0].first - 1] = [heading, *listed, _BLANK]
    lines = [line for slot in slots for line in slot]
    while sections and lines[-1].kind is LineKind.BLANK:
        lines.pop()
    return lines


def linked_headings(snapshot: Snapshot, index: Document) -> set[int]:
    """The positions of the headings that some link leads to."""
    anchors = [edge.link.anchor for edge in edges(snapshot) if edge.target == index.path and edge.link.anchor]
    names = {fold(anchor).replace("-", "") for anchor in (*anchors, *re.findall(r"\]\(#([^)]*)", index.text))}
    return {section.line - 1 for section in index.sections if fold(section.title).replace("-", "") in names}
