"""Bringing an index within a share of its limit, by the cheapest steps first and with nothing lost."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.index.block_edits import extract_blocks
from memtend_engine.features.index.content_blocks import COMMAND, ContentBlock, content_blocks, linked_headings
from memtend_engine.features.index.pieces import Piece, closed_up, lines_leaving, pieces_of, with_code_marked
from memtend_engine.features.index.topic_pages import OTHER, Note, Page, Topics
from memtend_engine.instructions.audience import loads_in_use
from memtend_engine.instructions.load import index_load
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import TOPIC_MARK, Document, Role, Snapshot, joined, reads
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.status import PERSONAL_TYPES, is_live, place_in_log
from memtend_engine.store.age import changed_at
from memtend_engine.store.index_edits import remove_links
from memtend_engine.store.index_entries import USUAL_TARGET, IndexLoad, measure
from memtend_engine.store.index_places import PAGES_HEADING, PINNED
from memtend_engine.store.labels import short_name
from memtend_engine.store.relink import retarget_links
from memtend_engine.store.resolving import resolver
from memtend_engine.text.index import LIST_ITEM, IndexLine, LineKind, rank
from memtend_engine.text.index_lines import block_end, empty_headings
from memtend_engine.text.language import gives_order, may_give_orders
from memtend_engine.text.lines import append_block, join_like
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.outline import is_past_heading, is_warning
from memtend_engine.text.secrets import MASK
from memtend_engine.text.sentences import sentences_of
from memtend_engine.text.words import counted, estimate_tokens, listed, shorten

_STANDING = lazy_pattern(r"(?i)\b(?:rules?|preferences?|feedback|polic(?:y|ies)|conventions|about (?:me|the user))\b")
_STARS = lazy_pattern(r"(?m)^\W*[★⭐]\ufe0f?[★⭐]")
_CALLED_A_RULE = lazy_pattern(r"(?im)^\W*(?:\w+ )?rules?\**:|\bevery session\b")
# How much a piece matters. From _MARKED on, it stays as long as it fits. _WORDED has a word such as “never”.
_LOG, _PLAIN, _MAY_ORDER, _WORDED, _MARKED, _RULE, _PERSONAL, _STARRED = range(-1, 7)
_NAMED_FILE = lazy_pattern(r"(?<![\w/-])[\w-]+\.md\b")
_LONGEST_DATED_RULE = 200
_NEAR = 0.1
"""A section is parted sooner than leave this share of the limit unused."""
_LONGEST_LABEL = 5
# The lines that lead to pages take at most about a fifth of the room.
_LINES_FOR_A_PAGE, _UNITS_FOR_A_PAGE = 5, 1_000
_MOST_NAMED = 60
_MOST_HEADINGS = _MOST_ORDERS = 12


class Step(StrEnum):
    CLOSE_UP = "Close up blank lines and empty headings"
    BLOCKS = "Move blocks of text into memories"
    PAGES = "List what matters least on topic pages"


class Taken(NamedTuple):
    words: str
    before: IndexLoad
    after: IndexLoad


class Fitting:
    """`taken`, `verdict` and `still_over` tell of the latest plan that was made from `intent`."""

    def __init__(self, path: str, percent: int = USUAL_TARGET, skipped: Collection[Step] = ()) -> None:
        if not 0 < percent <= 100:
            raise Refusal(f"The target must be from 1 to 100 percent of the index's limit, not {percent}")
        self._path, self._percent, self._skipped = path, percent, frozenset(skipped)
        self.taken: dict[Step, Taken] = {}
        self.verdict = self.still_over = ""
        self._displaced: dict[str, str] = {}

    @property
    def intent(self) -> Intent:
        return Intent(f"Fit the index into {self._percent}% of its limit", self.edit, kind="slim")

    def edit(self, edits: Edits) -> None:
        first, self.taken, self._displaced = edits.document(self._path), {}, {}
        snapshot, load = edits.snapshot, index_load(first, edits.snapshot.settings)
        self._is_tight = Step.CLOSE_UP not in self._skipped and load.lines * 100 > load.line_limit * self._percent
        steps = {Step.CLOSE_UP: self._close_up, Step.BLOCKS: self._move_blocks, Step.PAGES: self._make_pages}
        for step, take in steps.items():
            if step not in self._skipped and not self._fits(load):
                edits.settle()
                words = take(edits, edits.document(self._path))
                before, load = load, index_load(edits.document(self._path), edits.snapshot.settings)
                if load != before:
                    self.taken[step] = Taken(words, before, load)
        self._report(edits, snapshot, first, load)

    def _report(self, edits: Edits, snapshot: Snapshot, first: Document, load: IndexLoad) -> None:
        last, files = edits.document(self._path), (item for each in loads_in_use(snapshot) for item in each.files)
        sent = next((item for item in files if item.document.real == first.real and not item.never_loads), None)
        saved = estimate_tokens(sent.text) - estimate_tokens(last.text) if sent and not sent.when else 0
        self.verdict = f"{load}, {load.share:.0%}" + f", about {counted(saved, 'token')} fewer" * (saved > 0)
        edits.note(f"The index {'will be' if self.taken else 'is'} {self.verdict}.")
        if self.taken and (not sent or sent.when):
            when = f"It loads {sent.when}" if sent else "No harness in use loads it"
            edits.note(f"{when}, so a session starts with as many tokens as before.")
        others = (d for d in snapshot.with_role(Role.INDEX) if d.path != first.path and not d.is_topic_page)
        loads = {short_name(snapshot, d.path): index_load(d, snapshot.settings) for d in others if not d.store.is_uncut}
        over = [f"{name} ({other.share:.0%})" for name, other in loads.items() if not self._fits(other)]
        self.still_over = f"Still over {self._percent}%: {listed(over, 3)}." if over else ""
        if over:
            edits.note(self.still_over)
        if not self._fits(load) and not self._skipped:
            edits.note("It can be no smaller: its title, links to pages, and any line with a secret stay in it.")
        if self._displaced:
            names = listed([*self._displaced.values()], _MOST_NAMED)
            edits.note(f"These rules or preferred entries do not fit, and no longer load at the start: {names}.")
        elif self.taken and not load.cut:
            edits.note("Every starred entry still loads. The agent reads what moved when it follows a link.")
        if orders := _orders_outside(first, {*last.lines, *self._displaced}):
            edits.note(f"These may be orders, and leave the index: {listed(orders, _MOST_ORDERS)}.")
        if headings := _headings_losing(first, last):
            names = listed(headings, _MOST_HEADINGS)
            edits.note(f"Text leaves from under {names}. Rules are known only by English words, so check for others.")

    def _fits(self, load: IndexLoad, without: Sequence[str] = ()) -> bool:
        return round(_share(load, without) * 100, 6) <= self._percent

    def _close_up(self, edits: Edits, index: Document) -> str:
        if not self._is_tight:
            return ""
        lines, linked = with_code_marked(index), linked_headings(edits.snapshot, index)

        def says_something(n: int) -> bool:
            title = lines[n].title
            return n in linked or len(title.split()) > _LONGEST_LABEL or bool(COMMAND.search(title))

        empty = empty_headings(lines, says_something)
        _write(edits, index, closed_up([line for n, line in enumerate(lines) if n not in empty], tight=True))
        return "Close up blank lines" + f", and drop {counted(len(empty), 'empty heading')}" * bool(empty)

    def _move_blocks(self, edits: Edits, index: Document) -> str:
        """Whole sections, or text under no heading. A part of a section reads better on a page, with its siblings."""
        has_pages, snapshot = Step.PAGES not in self._skipped, edits.snapshot
        weights = {n: weight for p in pieces_of(index) for weight in [_weight(snapshot, index, p)] for n in p.lines}
        leaving_first = [index.lines[n] for n in weights if has_pages and weights[n] == _LOG]

        def is_needed(load: IndexLoad, block: ContentBlock) -> bool:
            is_too_much = has_pages and _share(load, block.content) < self._percent / 100 - _NEAR
            return not self._fits(load, leaving_first) and not is_too_much

        blocks = [
            block
            for block in content_blocks(index)
            if block.is_whole
            and {_LOG, _PERSONAL}.isdisjoint(map(weights.get, range(block.first - 1, block.last)))
            and not is_past_heading(block.title)  # its new summary would be read as true today
            and (block.is_section or not (block.owns_heading or block.parents[1:]))
            and _weight_of_text(block.content, [block.title] * block.owns_heading) < _WORDED
            and MASK not in "".join((*block.parents, *block.lines))
        ]
        blocks.sort(key=lambda block: (not block.is_reference, -len(block.lines)))
        count = extract_blocks(edits, index.path, blocks, is_needed) if blocks else 0
        return f"Move {counted(count, 'block')} of text into {'memories' if count > 1 else 'a memory'}"

    def _make_pages(self, edits: Edits, index: Document) -> str:
        snapshot, lines, pieces = edits.snapshot, with_code_marked(index), pieces_of(index)
        linked = linked_headings(snapshot, index)
        free = (p for p in pieces if _can_leave(snapshot, index, p) and not linked.issuperset(p.lines))
        weights = {piece: _weight(snapshot, index, piece) for piece in free}
        for part, last in {part: p for p in sorted(weights, key=weights.__getitem__) for part in p.along}.items():
            # A rule that goes along with a list keeps one item of it, and so stays itself.
            weights[last] = max(weights[last], _weight_of_text(index.lines[part.start : part.stop], []))
        load = index_load(index, snapshot.settings)
        notes = [part for note in _notes(snapshot, index, weights) for part in _parted(index, note, load)]
        most = min(load.line_limit / _LINES_FOR_A_PAGE, load.unit_limit / _UNITS_FOR_A_PAGE) * self._percent // 100
        topics = Topics(edits, index, notes, max(1, int(most)))

        def left(count: int, pointers: Sequence[str]) -> list[IndexLine]:
            gone = lines_leaving(pieces, [piece for note in notes[:count] for piece in note]) - linked
            kept = [line for n, line in enumerate(lines) if n not in gone or line.kind is LineKind.BLANK]
            return _with_pointers(closed_up(kept, tight=self._is_tight), pointers, tight=self._is_tight)

        def fits(count: int, pointers: Sequence[str]) -> bool:
            return self._fits(measure(index, left(count, pointers), snapshot.settings))

        def fewest(most: int) -> tuple[int, list[Page], bool]:
            """More notes may need more pages, whose lines need room in turn."""
            count, pages, pointers = 0, list[Page](), list[str]()
            while count < len(notes) and not fits(count, pointers):
                count = bisect_left(range(len(notes)), True, count + 1, key=lambda n: fits(n, pointers))
                pages = topics.pages(notes[:count], most)
                pointers = [topics.pointer(p, topics.path_for(p)) for p in pages if p.title not in topics.linked]
            return count, pages, fits(count, pointers)

        count, pages, is_enough = fewest(max(1, int(most)))
        if not is_enough and fits(len(notes), []):
            count, pages, is_enough = fewest(1)
        if not is_enough and any(page is not topics.linked.get(OTHER) for page in topics.linked.values()):
            _join_pages(edits, index, topics)
            return self._make_pages(edits, edits.document(index.path))
        _write(edits, index, left(count, [pointer for page in pages for pointer in topics.write(page)]))
        moved = sorted((piece for note in notes[:count] for piece in note), key=lambda piece: piece.lines.start)
        self._displaced = {index.lines[p.lines.start]: f"“{_name(index, p)}”" for p in moved if weights[p] >= _MARKED}
        if dead := sum(bool(lines[p.lines.start].entries) and not _targets(snapshot, index, p) for p in moved):
            edits.note(f"Entries with no file do not count as feedback, whatever their names. This moves {dead}.")
        return f"List {counted(count, 'note')} on {counted(len(pages), 'topic page')}"


def _write(edits: Edits, index: Document, lines: Sequence[IndexLine]) -> None:
    edits.write(index.path, join_like(index.text, [line.text for line in lines]))


def _share(load: IndexLoad, without: Sequence[str]) -> float:
    return load._replace(lines=load.lines - len(without), units=load.units - sum(map(len, without))).share


def _orders_outside(index: Document, lines: Collection[str]) -> list[str]:
    blocks = (b for b in index.blocks if b.kind not in ("verbatim", "heading") and index.line(b.line) not in lines)
    said = (as_inert_text(s.text).replace("**", "") for block in blocks for s in sentences_of(index.text, block))
    orders = (text for text in said if gives_order(text) or COMMAND.search(text))
    return [f"“{shorten(text, 90)}”" for text in sorted(orders, key=len)]


def _headings_losing(old: Document, new: Document) -> list[str]:
    kinds = (LineKind.ENTRY, LineKind.CONTENT)
    gone = Counter(line.text for line in old.index_lines if line.kind in kinds) - Counter(new.lines)
    losing = (s for s in old.sections if any(text in gone for text in old.lines[s.line : s.last_line]))
    named = (s.title for s in losing if s.level > 1 or s.last_line < len(old.lines) or s != old.sections[0])
    return [f"“{shorten(as_inert_text(title), 50)}”" for title in dict.fromkeys(named)]


def _targets(snapshot: Snapshot, index: Document, piece: Piece) -> list[Document]:
    links = (entry.links[0] for n in piece.lines for entry in index.index_lines[n].entries)
    return [found for link in links if (found := snapshot.find(resolver(snapshot).resolve(index, link) or ""))]


def _can_leave(snapshot: Snapshot, index: Document, piece: Piece) -> bool:
    """A secret is never copied, and a page behind a page would be three links from its memories."""
    has_secret = any(MASK in index.lines[n] for part in piece.parts for n in part)
    return not has_secret and not any(target.is_topic_page for target in _targets(snapshot, index, piece))


def _weight(snapshot: Snapshot, index: Document, piece: Piece) -> int:
    lines = index.index_lines
    if stars := [entry.priority for n in piece.lines for entry in lines[n].entries if entry.priority]:
        return _STARRED + rank(None) - min(map(rank, stars))
    if any(memory.type in PERSONAL_TYPES for memory in _targets(snapshot, index, piece)):
        return _PERSONAL
    weight = _weight_of_text([lines[n].text for n in piece.lines], [lines[part.start].text for part in piece.above])
    if _targets(snapshot, index, piece):
        return weight
    first = lines[piece.lines.start].text
    if weight < _MARKED and _place_in_log(index, piece):
        return weight if len(first) < _LONGEST_DATED_RULE and (weight == _WORDED or gives_order(first)) else _LOG
    named = (snapshot.find(joined(index.folder, name)) for name in _NAMED_FILE.findall(first))
    return max(weight, _PERSONAL) if any(memory and memory.type in PERSONAL_TYPES for memory in named) else weight


def _place_in_log(index: Document, piece: Piece) -> int:
    return max(place_in_log(index.lines[part.start]) for part in (*piece.above, piece.lines))


def _weight_of_text(texts: Sequence[str], above: Sequence[str]) -> int:
    text, context = "\n".join(texts), "\n".join(above)
    if _STARS.search(f"{context}\n{text}"):
        return _STARRED
    is_rule = _CALLED_A_RULE.search(text) or any(COMMAND.search(line) and gives_order(line) for line in texts)
    if is_rule or _STANDING.search(context) or (not above and is_warning(text)):
        return _RULE
    if COMMAND.search(context) or PINNED.search(f"{context}\n{texts[0]}"):
        return _MARKED
    if COMMAND.search(text):
        return _WORDED
    return _MAY_ORDER if may_give_orders(f"{context}\n{text}") else _PLAIN


def _notes(snapshot: Snapshot, index: Document, weights: dict[Piece, int]) -> list[Note]:
    """What matters least comes first. A section of text is parted from its logs, and late from its rules."""
    listing = Counter(piece.above for piece in weights if index.index_lines[piece.lines.start].entries)
    ruling = {piece.above for piece, weight in weights.items() if weight >= _MARKED}
    notes: dict[object, list[Piece]] = {}
    for piece, weight in weights.items():
        is_alone = listing[piece.above] > 1 or not piece.above or weight >= _MARKED
        log = weight == _LOG and _place_in_log(index, piece)
        notes.setdefault(piece if is_alone else (piece.above, log), []).append(piece)

    def worth(note: list[Piece]) -> tuple[float, ...]:
        memories = [memory for piece in note for memory in _targets(snapshot, index, piece)]
        weight = max(weights[piece] for piece in note)
        return (
            weight if weight >= _WORDED or weight == _LOG else listing[note[0].above] < 2 and note[0].above in ruling,
            weight == _LOG and _place_in_log(index, note[0]),
            any(is_live(snapshot, memory) for memory in memories) or not index.index_lines[note[0].lines.start].entries,
            weight,
            max((reads(snapshot, memory.path) for memory in memories), default=0),
            max((changed_at(snapshot, memory) // 86_400 for memory in memories), default=0),
            -note[0].lines.start,
        )

    return [tuple(note) for note in sorted(notes.values(), key=worth)]


def _parted(index: Document, note: Note, load: IndexLoad) -> list[Note]:
    """A long section leaves from its end, so that what stays still reads from its start."""
    texts = [index.lines[n] for piece in note for n in piece.lines]
    is_long = len(texts) > _NEAR * load.line_limit or sum(map(len, texts)) > _NEAR * load.unit_limit
    return [(piece,) for piece in reversed(note)] if is_long else [note]


def _with_pointers(lines: list[IndexLine], pointers: Sequence[str], *, tight: bool) -> list[IndexLine]:
    """One list at the end, which needs a heading only to set it off from other text."""
    new = [IndexLine(pointer, LineKind.ENTRY) for pointer in pointers]
    heading = next((n for n, line in enumerate(lines) if line.title == PAGES_HEADING), None)
    if heading is not None and (first := next((n for n in range(heading, len(lines)) if lines[n].entries), None)):
        while first < len(lines) and lines[first].entries:
            first = block_end(tuple(lines), first)
        return [*lines[:first], *new, *lines[first:]]
    gap = [IndexLine("", LineKind.BLANK)] * bool(lines and new and (not tight or "</" in lines[-1].text))
    if new and sum(line.kind is not LineKind.HIDDEN for line in lines) > 1:
        return [*lines, *gap, IndexLine(f"## {PAGES_HEADING}", LineKind.HEADING), *new]
    return [*lines, *gap, *new]


def _join_pages(edits: Edits, index: Document, topics: Topics) -> None:
    """For a target so low that the lines of earlier pages no longer fit."""
    if OTHER not in topics.linked:
        edits.write(index.path, append_block(index.text, *topics.write(Page(OTHER, False, []))))
        edits.settle()
        topics = Topics(edits, edits.document(index.path), [], 1)
    kept = topics.linked[OTHER].path
    going = {page.path: page for page in topics.linked.values() if page.path != kept}
    remove_links(edits, index.path, lambda link: resolver(edits.snapshot).resolve(index, link) in going)
    for page in going.values():
        own = (line.text for line in page.index_lines if not line.text.startswith(TOPIC_MARK))
        edits.write(kept, append_block(edits.text(kept), "\n".join(own)))
        retarget_links(edits, page.path, kept)
        edits.delete(page.path)
    edits.settle()


def _name(index: Document, piece: Piece) -> str:
    first = index.index_lines[piece.lines.start]
    words = first.title or as_inert_text(LIST_ITEM.sub("", first.text, count=1))
    return shorten(words.replace("**", ""), 50)
