"""Where in an index a new entry goes, following the order and headings that the index has."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from itertools import dropwhile, pairwise

from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import TYPES, Document, Snapshot, joined
from memtend_engine.plans import Edits
from memtend_engine.store.age import age_of
from memtend_engine.store.index_entries import measure
from memtend_engine.text.dates import first_date
from memtend_engine.text.index import (
    IndexLine,
    LineKind,
    Priority,
    rank,
)
from memtend_engine.text.index_lines import (
    block_end,
)
from memtend_engine.text.lines import margin
from memtend_engine.text.links import unquote_target
from memtend_engine.text.outline import is_past_heading
from memtend_engine.text.terms import terms
from memtend_engine.text.words import fold

_SAMPLE = 60
_LONGEST_TOPIC = 48
_NAMED = 3
_GENERIC = frozenset(terms(" ".join((*TYPES, "memory index notes rules general other misc"))))
PAGES_HEADING, OTHERS_HEADING = "More, by topic", "Other memories"
PINNED = lazy_pattern(r"[★📌🚨❗]|\b(?:ACTIVE|PINNED|READ FIRST|START HERE|CRITICAL|MANDATORY|IMPORTANT)\b")


@dataclass
class IndexSection:
    """A heading, and the positions of the entries directly under it."""

    title: str
    heading: int | None
    entries: list[int] = field(default_factory=list)
    own_lines: int = 0
    """Of text that is no entry."""


def index_sections(lines: tuple[IndexLine, ...]) -> list[IndexSection]:
    found = [IndexSection("", None)]
    for n, line in enumerate(lines):
        if line.kind is LineKind.HEADING:
            found.append(IndexSection(line.title, n))
        elif line.kind is LineKind.ENTRY and not line.text.startswith(("  ", "\t")):
            found[-1].entries.append(n)
        elif line.kind is LineKind.CONTENT and not margin(line.text):
            found[-1].own_lines += 1
    return found


def place_for(edits: Edits, index: Document, memory: Document, priority: Priority | None, entry: str) -> int | None:
    """The position at which to insert `entry`, following the index's own order. None if no list can take it."""
    lines = index.index_lines
    every = index_sections(lines)
    filled = [group for group in every if group.entries and not would_colour(index, group, memory, priority)]
    if priority is not None and priority.stars > 1 and filled:
        return below_pinned(lines, filled[0], priority)
    waiting = [g for g in every if not g.entries and _is_empty(lines, g) and _names_type(g, memory)]
    if waiting and not any(_names_type(group, memory) for group in filled):
        return (waiting[0].heading or 0) + 1
    if not filled:
        return None
    group = filled[0] if len(filled) == 1 else _fitting(edits, index, filled, memory)
    if priority is not None:
        return below_pinned(lines, group, priority)
    top, wanted = _in_order(edits, index, group, memory)
    cut = measure(index, (*lines[:wanted], IndexLine(entry, LineKind.ENTRY)), edits.snapshot.settings).cut
    return top if cut else wanted


def would_colour(index: Document, group: IndexSection, memory: Document, priority: Priority | None) -> bool:
    """Whether its heading would say something of a new entry: it sounds an alarm, or heads a text and not a list."""
    if group.heading is None or index.lines[group.heading].startswith("# ") or _names_type(group, memory):
        return False
    return group.own_lines > 2 * len(group.entries) + 1 or (priority is None and bool(PINNED.search(group.title)))


def _in_order(edits: Edits, index: Document, group: IndexSection, memory: Document) -> tuple[int, int]:
    """The first place below the pinned entries, and the place that the section's order gives the memory."""
    lines, snapshot = index.index_lines, edits.snapshot
    end = block_end(lines, group.entries[-1])
    listed = ((n, _target(edits, index, lines[n])) for n in group.entries)
    free = list(dropwhile(lambda entry: _is_pinned(lines[entry[0]], entry[1]), listed))
    top = free[0][0] if free else end
    days = [(n, _day(snapshot, other)) for n, other in free if other]
    rises = sum(a < b for (_, a), (_, b) in pairwise(days))
    falls = sum(a > b for (_, a), (_, b) in pairwise(days))
    if _outnumbers(rises, falls):
        return top, end
    day = _day(snapshot, memory)
    if _outnumbers(falls, rises):
        # After the last newer entry, so that one old line near the top does not draw others up.
        last_newer = max((n for n, other in days if other > day), default=None)
        return top, top if last_newer is None else block_end(lines, last_newer)
    # With no order to follow, only what has just been written goes first.
    age = age_of(snapshot, memory)
    is_latest = all(other < day or (other == day and age.source != "git") for _, other in days)
    return top, top if is_latest and (snapshot.today - day).days <= 1 else end


def _outnumbers(steps: int, opposite: int) -> bool:
    return steps >= 2 and steps >= 2 * opposite


def _target(edits: Edits, index: Document, line: IndexLine) -> Document | None:
    return edits.find(joined(index.folder, unquote_target(line.links[0].target))) if line.links else None


def _is_pinned(line: IndexLine, memory: Document | None) -> bool:
    return bool(line.priority or PINNED.search(line.text) or (memory and memory.type == "user"))


@remembered
def _named_day(memory: Document) -> date | None:
    return first_date(memory.stem.replace("_", "-"))


def _day(snapshot: Snapshot, memory: Document) -> date:
    return _named_day(memory) or date.fromtimestamp(age_of(snapshot, memory).time)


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


def _fitting(edits: Edits, index: Document, groups: list[IndexSection], memory: Document) -> IndexSection:
    """A heading that alone has a word of the memory's name outweighs what the entries have in common."""
    topics = [_words(g.title) - _GENERIC if len(g.title) <= _LONGEST_TOPIC else set() for g in groups]
    uses = Counter(word for topic in topics for word in topic)
    named = {word for word in _words(f"{memory.stem} {memory.name}") if uses[word] == 1}
    scores = [
        (_may_take(edits, group, memory), _affinity(edits, index, group, memory) + _NAMED * len(named & topic))
        for group, topic in zip(groups, topics, strict=True)
    ]
    return groups[scores.index(max(scores))]


def _may_take(edits: Edits, group: IndexSection, memory: Document) -> bool:
    """Not the list of topic pages, a section of retired entries, nor one for another day."""
    if group.title == PAGES_HEADING:
        return False
    return not is_past_heading(group.title) and first_date(group.title) in (None, _day(edits.snapshot, memory))


def _affinity(edits: Edits, index: Document, group: IndexSection, memory: Document) -> float:
    lines = [index.index_lines[n] for n in group.entries[:_SAMPLE]]
    neighbours = [_target(edits, index, line) for line in lines]
    same_type = sum(other is not None and other.type == memory.type for other in neighbours) / len(lines)
    own = _words(f"{memory.stem} {memory.description}") - _words(memory.type)
    used = Counter(word for line in lines for word in _words(line.text) & own)
    topical = sum(min(count, 3) for count in used.values()) / (len(lines) + 8)
    return 2 * same_type + _names_type(group, memory) + 0.6 * len(own & _words(group.title)) + topical
