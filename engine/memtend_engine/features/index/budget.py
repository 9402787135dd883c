"""The ways to make room in a full index that need no choice of memories. The rest is for the sweep."""

from collections.abc import Iterator
from functools import partial

from memtend_engine.features.index.content_blocks import ContentBlock, content_blocks
from memtend_engine.features.index.trim import extract_block
from memtend_engine.instructions.index_load import index_load
from memtend_engine.model import Document, Edits, Intent, Snapshot
from memtend_engine.store.archive import archiving, is_put_away
from memtend_engine.store.entries import entries
from memtend_engine.store.index_limits import IndexLoad
from memtend_engine.store.status import is_retired
from memtend_engine.text.index import LineKind
from memtend_engine.text.index_shapes import LIST_ITEM
from memtend_engine.text.lines import join_like
from memtend_engine.text.words import counted, utf16_length

NEARLY_FULL = 0.9
_POINTER_UNITS = 300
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
        yield fix, _share(load, blanks, blanks) < goal
    if blocks := _movable(index):
        plain = [block for block in blocks if block.is_reference]
        lines = sum(len(block.content) - 1 for block in plain)
        units = sum(utf16_length("\n".join(block.content)) - _POINTER_UNITS for block in plain)
        is_enough = _share(load, lines, units) < goal
        edit = partial(_extract_to_fit, path=index.path, blocks=plain if is_enough else blocks, goal=goal)
        yield Intent("Move its content into memories", edit, kind="extract"), is_enough
    listed = (memory for memory in snapshot.memories(index.store) if memory.path in entries(snapshot))
    if retired := [memory.path for memory in listed if is_retired(snapshot, memory) and not is_put_away(memory)]:
        yield archiving(retired).titled(f"Archive {counted(len(retired), 'superseded or retired memory')}"), False


def _share(load: IndexLoad, lines: int, units: int) -> float:
    return load._replace(lines=load.lines - lines, units=load.units - units).share


def _movable(index: Document) -> list[ContentBlock]:
    """Standing rules go last: they are the content that most needs to load."""
    return sorted((b for b in content_blocks(index) if b.is_whole), key=lambda b: (b.is_rules, -len(b.lines)))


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


def _extract_to_fit(edits: Edits, path: str, blocks: list[ContentBlock], goal: float) -> None:
    for block in blocks:
        if index_load(edits.document(path), edits.snapshot.settings).share >= min(goal, NEARLY_FULL):
            extract_block(edits, path, block)
    note_load(edits, path)


def note_load(edits: Edits, path: str) -> None:
    load = index_load(edits.document(path), edits.snapshot.settings)
    edits.note(f"The index will be {load}: {'still cut' if load.cut else 'all of it loads'}.")
