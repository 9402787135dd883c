"""How an index reads once entries stand for some of its blocks of content."""

from collections.abc import Mapping

from memtend_engine.features.index.content_blocks import ContentBlock
from memtend_engine.model import Document, Snapshot
from memtend_engine.store.resolving import edges
from memtend_engine.text.index import IndexLine, LineKind
from memtend_engine.text.links import find_links

_TOPICS = "Notes by topic"
_BLANK = IndexLine("", LineKind.BLANK)


def with_entries(snapshot: Snapshot, index: Document, entries: Mapping[ContentBlock, str]) -> list[IndexLine]:
    """Each entry stands where its block stood, but those of whole sections form one list, where the first of them was.

    A heading and a blank line for each entry would take three times the room, and only repeat its title.
    """
    slots = [[line] for line in index.index_lines]
    # A heading that holds a link is the way in to its file, and stays.
    sections = sorted((b for b in entries if b.is_section and not find_links(b.lines[0])), key=lambda b: b.first)
    if len(sections) < 2 or _has_linked_headings(snapshot, index):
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
        heading = IndexLine(f"{sections[0].lines[0].split()[0]} {_TOPICS}", LineKind.HEADING)
        listed = (IndexLine(entries[block], LineKind.ENTRY) for block in sorted(sections, key=lambda b: not b.is_rules))
        slots[sections[0].first - 1] = [heading, *listed, _BLANK]
    lines = [line for slot in slots for line in slot]
    while sections and lines[-1].kind is LineKind.BLANK:
        lines.pop()
    return lines


def _has_linked_headings(snapshot: Snapshot, index: Document) -> bool:
    return "](#" in index.text or any(edge.target == index.path and edge.link.anchor for edge in edges(snapshot))
