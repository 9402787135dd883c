"""Where a new line belongs in an index."""

from collections import Counter
from dataclasses import dataclass, field

from memtend_engine.model import Document, Edits, joined
from memtend_engine.store.status import is_past_heading
from memtend_engine.text.index import IndexLine, LineKind, Priority, rank
from memtend_engine.text.index_lines import block_end
from memtend_engine.text.terms import terms
from memtend_engine.text.words import fold

_SAMPLE = 60


@dataclass
class IndexSection:
    """A heading, and the positions of the entries directly under it."""

    title: str
    heading: int | None
    entries: list[int] = field(default_factory=list)


def index_sections(lines: tuple[IndexLine, ...]) -> list[IndexSection]:
    found = [IndexSection("", None)]
    for n, line in enumerate(lines):
        if line.kind is LineKind.HEADING:
            found.append(IndexSection(line.title, n))
        elif line.kind is LineKind.ENTRY and not line.text.startswith(("  ", "\t")):
            found[-1].entries.append(n)
    return found


def place_for(edits: Edits, index: Document, memory: Document, priority: Priority | None) -> int | None:
    """The position to insert at: newest first, below what outranks it. None if there is no list yet."""
    lines = index.index_lines
    every = index_sections(lines)
    filled = [group for group in every if group.entries]
    if priority is not None and priority.stars > 1 and filled:
        return below_pinned(lines, filled[0], priority)
    waiting = [g for g in every if not g.entries and _is_empty(lines, g) and _names_type(g, memory)]
    if waiting and not any(_names_type(group, memory) for group in filled):
        return (waiting[0].heading or 0) + 1
    if len(filled) > 1:
        filled = [max(filled, key=lambda group: _affinity(edits, index, group, memory))]
    return below_pinned(lines, filled[0], priority) if filled else None


def below_pinned(lines: tuple[IndexLine, ...], group: IndexSection, priority: Priority | None) -> int:
    below = next((n for n in group.entries if rank(lines[n].priority) >= rank(priority)), None)
    return block_end(lines, group.entries[-1]) if below is None else below


def _is_empty(lines: tuple[IndexLine, ...], group: IndexSection) -> bool:
    if group.heading is None or lines[group.heading].text.startswith("# "):
        return False
    after = next((line for line in lines[group.heading + 1 :] if line.kind is not LineKind.BLANK), None)
    return after is None or after.text.split()[0] == lines[group.heading].text.split()[0]


def _names_type(group: IndexSection, memory: Document) -> bool:
    return bool(memory.type) and memory.type in group.title.lower()


def _words(text: str) -> set[str]:
    return set(terms(fold(text)))


def _affinity(edits: Edits, index: Document, group: IndexSection, memory: Document) -> float:
    if is_past_heading(group.title):
        return -1
    lines = [index.index_lines[n] for n in group.entries[:_SAMPLE]]
    neighbours = [edits.find(joined(index.folder, line.links[0].target)) for line in lines if line.links]
    same_type = sum(other is not None and other.type == memory.type for other in neighbours) / len(lines)
    own = _words(f"{memory.stem} {memory.description}") - _words(memory.type)
    used = Counter(word for line in lines for word in _words(line.text) & own)
    topical = sum(min(count, 3) for count in used.values()) / (len(lines) + 8)
    return 2 * same_type + _names_type(group, memory) + 0.6 * len(own & _words(group.title)) + topical
