"""The ways to make room in a full index that need no choice of memories. The rest is for the sweep."""

from collections.abc import Iterator
from functools import partial

from memtend_engine.features.index.content_blocks import ContentBlock, content_blocks, with_entries
from memtend_engine.instructions.load import index_load, note_load
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.status import is_retired
from memtend_engine.store.archive import archiving
from memtend_engine.store.customs import is_put_away
from memtend_engine.store.index_edits import PINNED
from memtend_engine.store.index_entries import NEARLY_FULL, IndexLoad, entries, measure
from memtend_engine.text.index import HOOK_LIMIT, LIST_ITEM, LineKind
from memtend_engine.text.lines import join_like
from memtend_engine.text.words import counted

_IN_A_LIST = (LineKind.ENTRY, LineKind.BLANK, LineKind.WRAPPED)


def room_fixes(snapshot: Snapshot, index: Document, goal: float) -> list[Intent]:
    """The first that surely brings the index's share of its limit below `goal` is recommended."""
    fixes = list(_candidates(snapshot, index, goal))
    best = next((fix for fix, is_enough in fixes if is_enough), None)
    offered = [fix for fix, _ in fixes if fix is not best]
    return [best.graded(recommended=True), *offered] if best else offered


def _candidates(snapshot: Snapshot, index: Document, goal: float) -> Iterator[tuple[Intent, bool]]:
    load = index_load(index, snapshot.settings)
    if load.by_lines and (blanks := len(_spare_blanks(index))):
        fix = Intent("Close up the blank lines between entries", partial(_close_up, path=index.path), kind="close-up")
        yield fix, load._replace(lines=load.lines - blanks, units=load.units - blanks).share < goal
    blocks, is_enough = _worth_moving(snapshot, index, goal)
    if blocks:
        edit = partial(_extract_to_fit, path=index.path, blocks=blocks)
        yield Intent("Move its content into memories", edit, kind="extract"), is_enough
    listed = (memory for memory in snapshot.memories(index.store) if memory.path in entries(snapshot))
    if retired := [memory.path for memory in listed if is_retired(snapshot, memory) and not is_put_away(memory)]:
        yield archiving(retired).titled(f"Archive {counted(len(retired), 'superseded or retired memory')}"), False


def _worth_moving(snapshot: Snapshot, index: Document, goal: float) -> tuple[list[ContentBlock], bool]:
    """The blocks in the order in which they should go, and whether mere reference material is enough."""
    blocks = [block for block in content_blocks(index) if block.is_whole]
    blocks.sort(key=lambda block: (_must_load(block), not block.is_reference, -len(block.lines)))

    def fits(moved: list[ContentBlock]) -> bool:
        lines = with_entries(snapshot, index, {block: "x" * _longest_entry(block) for block in moved})
        return measure(index, lines, snapshot.settings).share < goal

    if (plain := [block for block in blocks if block.is_reference]) and fits(plain):
        return plain, True
    load = index_load(index, snapshot.settings)
    if load.cut and blocks and fits(blocks):
        return blocks, False
    # Rules are given up only to end the cut, and an entry below the cut would lead nobody anywhere.
    return [block for block in blocks if load.reaches(block.last) and not _must_load(block)], False


def _longest_entry(block: ContentBlock) -> int:
    """Its title, a file name made from that, the summary and the marks between them."""
    return 2 * (len(block.title) if block.owns_heading else 60) + HOOK_LIMIT + 30


def _must_load(block: ContentBlock) -> bool:
    return block.is_rules or bool(PINNED.search(f"{block.title} {block.content[0]}"))


def _spare_blanks(index: Document) -> set[int]:
    lines = index.index_lines
    return {
        n
        for n in range(1, len(lines) - 1)
        if lines[n].kind is LineKind.BLANK
        and all(line.kind in _IN_A_LIST and not line.is_row for line in (lines[n - 1], lines[n + 1]))
        and (lines[n + 1].kind is LineKind.BLANK or LIST_ITEM.match(lines[n + 1].text))
    }


def _close_up(edits: Edits, path: str) -> None:
    index = edits.document(path)
    spare = _spare_blanks(index)
    edits.write(path, join_like(index.text, [text for n, text in enumerate(index.lines) if n not in spare]))
    note_load(edits, path)


def _extract_to_fit(edits: Edits, path: str, blocks: list[ContentBlock]) -> None:
    from memtend_engine.features.index.block_edits import extract_blocks

    def is_needed(block: ContentBlock, load: IndexLoad) -> bool:
        return load.cut is not None if _must_load(block) else load.share >= NEARLY_FULL

    extract_blocks(edits, path, blocks, is_needed)
    note_load(edits, path)
