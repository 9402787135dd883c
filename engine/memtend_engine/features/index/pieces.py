"""An index as pieces that can leave it one by one, and how it and a page read once they have."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from memtend_engine.model import Document
from memtend_engine.text.index import LIST_ITEM, IndexLine, LineKind
from memtend_engine.text.outline import HEADING, LABEL, Node, outline, title_of, warnings_of


class Piece(NamedTuple):
    """An entry, a bullet or a stretch of prose, with all that hangs from it. Positions count from 0."""

    lines: range
    above: tuple[range, ...]
    """The headings, lead-ins and table head that it stands under, the outermost first. They go wherever it goes."""


def pieces_of(index: Document) -> list[Piece]:
    """Comments and the index's title are in no piece, and so they stay."""
    lines = index.index_lines
    starts = [*accumulate((len(text) + 1 for text in index.lines), initial=0)]
    found: list[Piece] = []

    def span(node: Node, end: int) -> range:
        return range(node.block.line - 1, min(bisect_right(starts, end), len(lines)))

    def lists(part: range) -> bool:
        return any(lines[n].entries for n in part)

    def walk(parent: Node, above: tuple[range, ...]) -> None:
        warnings = warnings_of(parent)[: len(parent.children) - 1] if above else []
        head: tuple[range, ...] = ()
        for node in parent.children:
            own, whole, kind = span(node, node.block.end), span(node, node.end), node.block.kind
            head = head if kind == "row" else ()
            if lines[own.start].kind is LineKind.HIDDEN:
                continue
            is_heading = node.role != "text" and not LABEL.fullmatch(node.words)
            is_prose = kind == "paragraph" and not lists(own)
            if node.children and (is_heading or (is_prose and node.role == "text" and lists(whole))):
                is_underlined = node.role == "label" and lines[own.stop].kind is LineKind.FRAME
                walk(node, (*above, range(own.start, own.stop + is_underlined)))
            elif is_prose and node in warnings:
                above = (*above, whole)
            elif kind == "row" and lines[own.start].kind is LineKind.FRAME and lists(range(len(lines))[own.stop :][:2]):
                head = (range(own.start, own.stop + 1),)
            elif found and found[-1].above == above and goes_on(found[-1].lines, node, whole):
                found[-1] = Piece(range(found[-1].lines.start, whole.stop), above)
            else:
                found.append(Piece(whole, (*above, *head)))

    def goes_on(last: range, node: Node, whole: range) -> bool:
        """Steps stay together, and prose, tables and code stay with the text before them."""
        if node.is_step:
            return lines[last.start].text.lstrip()[:1].isdigit()
        return node.role != "heading" and node.block.kind != "item" and not lists(whole) and not lists(last)

    root = outline(index.text, index.header.end)
    root.children = [node for node in root.children if lines[node.block.line - 1].kind is not LineKind.HIDDEN]
    walk(title_of(root) or root, ())
    return found


def with_code_marked(index: Document) -> list[IndexLine]:
    """Its lines, where a blank one inside a code block counts as content."""
    lines = list(index.index_lines)
    for block in (block for block in index.blocks if block.kind == "verbatim"):
        for n in range(block.line, min(block.line + index.text.count("\n", block.start, block.end), len(lines))):
            if lines[n].kind is LineKind.BLANK:
                lines[n] = IndexLine(lines[n].text, LineKind.CONTENT)
    return lines


def lines_leaving(pieces: Sequence[Piece], going: Collection[Piece]) -> set[int]:
    """With the headings and lead-ins that nothing is left under."""
    needed = {part for piece in set(pieces).difference(going) for part in piece.above}
    return {n for piece in going for part in (*piece.above, piece.lines) if part not in needed for n in part}


def closed_up(lines: Sequence[IndexLine], *, tight: bool) -> list[IndexLine]:
    """Without doubled gaps, and if `tight` without the gaps around headings and between bullets."""
    kept: list[IndexLine] = []
    gap: list[IndexLine] = []
    last = None
    for line in lines:
        is_divider = line.kind is LineKind.FRAME and "|" not in line.text and bool(gap)
        if line.kind is LineKind.BLANK or is_divider:
            gap += [line] * (len(gap) < 3 and (is_divider if len(gap) == 1 else not gap or not is_divider))
            continue
        if not (tight and last and _needs_no_gap(last, line, is_divided=len(gap) > 1)):
            kept += gap
        kept.append(line)
        gap, last = [], line if line.kind is not LineKind.HIDDEN else last
    return kept


def _needs_no_gap(above: IndexLine, below: IndexLine, *, is_divided: bool) -> bool:
    if above.text.lstrip().startswith("<"):  # only a blank line ends HTML
        return False
    if LineKind.HEADING in (above.kind, below.kind):
        return True
    is_in_list = LIST_ITEM.match(above.text) or above.kind is LineKind.WRAPPED
    return bool(is_in_list and LIST_ITEM.match(below.text)) and not is_divided


def page_lines(index: Document, pieces: Sequence[Piece]) -> Iterator[str]:
    """The pieces in the index's order, each under all that it stood under."""
    texts, above, last = index.lines, tuple[range, ...](), range(0)
    for piece in sorted(pieces, key=lambda piece: piece.lines.start):
        new = [part for part in piece.above if part not in above]
        if not new and piece.above != above and LIST_ITEM.match(texts[piece.lines.start]):
            new = [part for part in piece.above if HEADING.match(texts[part.start])][-1:]  # to end a lead-in
        for part in (*new, piece.lines):
            ends = (texts[last.start], texts[part.start])
            is_one_list = all(map(LIST_ITEM.match, ends)) or all(text.lstrip().startswith("|") for text in ends)
            if last and not is_one_list and (last.stop != part.start or any(map(HEADING.match, ends))):
                yield ""
            yield from (texts[n].replace("](#", f"]({index.file_name}#") for n in part)
            last = part
        above = piece.above
