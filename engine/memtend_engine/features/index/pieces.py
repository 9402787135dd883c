"""An index as pieces that can leave it one by one, and how it and a page read once they have."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from memtend_engine.memo import remembered
from memtend_engine.model import Document
from memtend_engine.text.context import definitions, definitions_for, elements
from memtend_engine.text.index import LIST_ITEM, IndexLine, LineKind
from memtend_engine.text.lines import append_block, insert_lines
from memtend_engine.text.outline import HEADING, LABEL, Node, outline, title_of, warnings_of
from memtend_engine.text.secrets import MASK


class Piece(NamedTuple):
    """An entry, a bullet or a stretch of prose, with all that hangs from it. Positions count from 0."""

    lines: range
    above: tuple[range, ...]
    """The headings, lead-ins and table head that it stands under, the outermost first. They go wherever it goes."""
    along: tuple[range, ...] = ()
    """So do the prose of its section, the tags around it, and the definitions of its links and footnotes."""

    @property
    def parts(self) -> tuple[range, ...]:
        return (*self.above, *self.along, self.lines)


@remembered
def pieces_of(index: Document) -> list[Piece]:
    """Comments and the index's title are in no piece, and so they stay."""
    lines = index.index_lines
    starts = [*accumulate((len(text) + 1 for text in index.lines), initial=0)]
    found: list[Piece] = []
    remarks: dict[range, range] = {}
    tagged, defined = [held for _, held in elements(index.text)], definitions(index.text)

    def span(node: Node, end: int) -> range:
        return range(node.block.line - 1, min(bisect_right(starts, end), len(lines)))

    def lists(part: range) -> bool:
        return any(lines[n].entries for n in part)

    def reach(own: range, section: range) -> range:
        """Prose speaks of its whole section, or of the element that it stands in."""
        held = next((held for held in tagged if _is_cut(held, own)), section)
        return held if held.start >= section.start else range(section.start, min(section.stop, held.stop))

    def walk(parent: Node, above: tuple[range, ...], section: range) -> None:
        warnings = warnings_of(parent)[: len(parent.children) - 1] if above else []
        head: tuple[range, ...] = ()
        for node in parent.children:
            own, whole, kind = span(node, node.block.end), span(node, node.end), node.block.kind
            head = head if kind == "row" else ()
            if lines[own.start].kind is LineKind.HIDDEN:
                continue
            is_heading = node.role != "text" and not LABEL.fullmatch(node.words)
            is_prose = kind == "paragraph" and not lists(own)
            is_tag = is_prose and any((held.start in own) != (held[-1] in own) for held in tagged)
            is_remark = is_prose and node.role == "text" and not any(own.start in part for part in defined.values())
            if is_remark and (is_tag or not node.is_lead_in) and not any(MASK in lines[n].text for n in own):
                remarks[own] = reach(own, range(section.start, own.start) if node.children else section)
            if is_tag and lists(whole):
                found.append(Piece(own, above))
                walk(node, above, section)
            elif node.children and (is_heading or (is_prose and node.role == "text" and lists(whole))):
                is_underlined = node.role == "label" and lines[own.stop].kind is LineKind.FRAME
                walk(
                    node, (*above, range(own.start, own.stop + is_underlined)), whole if kind == "heading" else section
                )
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
    top = title_of(root) or root
    walk(top, (), range(next((n.block.line - 1 for n in top.children if n.role == "heading"), len(lines))))

    def tied(piece: Piece) -> Piece:
        along = [own for own, reached in remarks.items() if piece.lines.start in reached]
        along += (range(n, n + 1) for held in tagged if _is_cut(held, piece.lines) for n in (held.start, held[-1]))
        text = "\n".join(lines[n].text for part in (*piece.parts, *along) for n in part) if defined else ""
        return piece._replace(along=(*along, *definitions_for(text, defined, index.lines)))

    return _without_passengers(index, [*map(tied, found)])


def _is_cut(held: range, part: range) -> bool:
    """Whether `part` has some of those lines, but not all."""
    return part.start < held.stop and held.start < part.stop and not (held.start in part and held[-1] in part)


def _without_passengers(index: Document, pieces: list[Piece]) -> list[Piece]:
    """What only goes along with other pieces leaves with the last of them, and never alone."""
    blank = {n for n, text in enumerate(index.lines) if not text.strip()}
    along = blank.union(*{part for piece in pieces for part in piece.along})
    carriers = (piece for piece in pieces if not along.issuperset(piece.lines))
    carried = blank.union(*{part for piece in carriers for part in (*piece.above, *piece.along)})
    return [p for p in pieces if not (along.issuperset(p.lines) and all(map(carried.issuperset, p.parts)))]


def with_code_marked(index: Document) -> list[IndexLine]:
    """Its lines, where a blank one inside a code block counts as content."""
    lines = list(index.index_lines)
    for block in (block for block in index.blocks if block.kind == "verbatim"):
        for n in range(block.line, min(block.line + index.text.count("\n", block.start, block.end), len(lines))):
            if lines[n].kind is LineKind.BLANK:
                lines[n] = IndexLine(lines[n].text, LineKind.CONTENT)
    return lines


def lines_leaving(pieces: Sequence[Piece], going: Collection[Piece]) -> set[int]:
    """With the headings, lead-ins and all else that only those need."""
    needed = {part for piece in set(pieces).difference(going) for part in piece.parts}
    return {n for part in {part for piece in going for part in piece.parts} for n in part}.difference(*needed)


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
    """The pieces in the index's order, each under all that it stood under, and with all that goes along."""
    texts, above, last, done = index.lines, tuple[range, ...](), range(0), 0
    again: dict[int, list[range]] = {}
    for piece in sorted(pieces, key=lambda piece: piece.lines.start):
        if set(piece.above) < set(above) and LIST_ITEM.match(texts[piece.lines.start]):  # a heading ends a lead-in
            again[piece.lines.start] = [part for part in piece.above if HEADING.match(texts[part.start])][-1:]
        above = piece.above
    for whole in sorted({part for piece in pieces for part in piece.parts}, key=lambda part: (part.start, -part.stop)):
        rest, done = range(max(whole.start, done), whole.stop), max(whole.stop, done)
        for part in (*again.get(rest.start, ()), rest) if rest else ():
            ends = (texts[last.start], texts[part.start])
            is_one_list = all(map(LIST_ITEM.match, ends)) or all(text.lstrip().startswith("|") for text in ends)
            if last and not is_one_list and (last.stop != part.start or any(map(HEADING.match, ends))):
                yield ""
            yield from _moved(index, part)
            last = part


def _moved(index: Document, part: range) -> list[str]:
    return [index.lines[n].replace("](#", f"]({index.file_name}#") for n in part]


def continued(page: Document, index: Document, pieces: Sequence[Piece], title: Sequence[str]) -> str:
    """A bullet or row joins the list that has the same text around it. All else goes to the top or the end.

    A heading is repeated only if some line would read differently without it.
    """

    def texts(document: Document, parts: Sequence[range]) -> tuple[str, ...]:
        return tuple(document.lines[n] for part in parts for n in part if document.lines[n] not in title)

    def setting(document: Document, piece: Piece) -> tuple[str, ...]:
        marker, above = document.lines[piece.lines.start][:2], texts(document, piece.above)
        is_row = marker.startswith("|") and "".join(above[-1:]).startswith("|")
        return (marker, *above, *texts(document, piece.along)) if is_row or marker in ("- ", "* ", "+ ") else ()

    def reading(whole: str) -> list[tuple[str, ...]]:
        document = page.with_text(whole)
        return sorted(texts(document, piece.parts) for piece in pieces_of(document))

    ends = {key: piece.lines.stop for piece in pieces_of(page) if (key := setting(page, piece))}
    places = {piece: ends.get(setting(index, piece), 0) for piece in sorted(pieces, key=lambda p: p.lines.start)}
    text = page.text
    for end in sorted({*places.values()} - {0}, reverse=True):
        text = insert_lines(text, end + 1, [t for p in places if places[p] == end for t in _moved(index, p.lines)])
    if not (rest := [piece for piece in places if not places[piece]]):
        return text
    lines = [*title, *page_lines(index, rest)]
    meant, ways = sorted(reading(text) + reading("\n".join(lines))), [append_block(text, "\n".join(lines))]
    if title and [*page.lines[1:3]] == title:
        ways.append(insert_lines(text, 4, [*lines[2:], ""]))
    while lines[2:] and HEADING.match(lines[0]) and not lines[1]:
        lines = lines[2:]
        ways.append(append_block(text, "\n".join(lines)))
    return next((way for way in reversed(ways) if reading(way) == meant), ways[0])
