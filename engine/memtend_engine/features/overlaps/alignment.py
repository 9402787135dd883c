"""Two memories side by side: what a merge keeps once, what only one says, and where they disagree."""

from enum import StrEnum
from itertools import groupby, takewhile
from typing import NamedTuple

from memtend_engine.matching.opposites import opposes
from memtend_engine.matching.scores import closest_spelling
from memtend_engine.model import Document
from memtend_engine.text.outline import Node, outline, placed
from memtend_engine.text.sentences import Block, Sentence
from memtend_engine.text.terms import terms

_ALIKE = 72
_MOST_COMPARED = 250_000


class Standing(StrEnum):
    ONLY = "only"
    SHARED = "shared"  # word for word on the other side, and kept once
    ALIKE = "alike"
    OPPOSED = "opposed"


class Side:
    """One memory as a tree."""

    def __init__(self, document: Document) -> None:
        self.document, self.text = document, document.text
        self.root = outline(self.text, document.header.end)

    def written(self, node: Node) -> str:
        """The node's own block, however it is wrapped. In code, the spaces count too."""
        text = self.text[node.block.start : node.block.end]
        return text if node.block.kind == "verbatim" else " ".join(text.split())

    def blocks(self) -> dict[Node, tuple[str, ...]]:
        """Each block, after all that it stands under."""
        return {node: tuple(map(self.written, (*above, node))) for _, node, above in placed(self.text, self.root)}


class Piece(NamedTuple):
    """A sentence, a heading, a table row or a block of code. `twin` is the text that gives it its standing."""

    sentence: Sentence
    key: str
    """Its text and all that it stands under, so that a choice still holds when lines shift."""
    above: tuple[str, ...]
    """The keys of the pieces that it cannot do without: its headings, lead-ins and table head."""
    is_heading: bool
    only_leads: bool
    """It says nothing once all that is under it has gone."""
    standing: Standing = Standing.ONLY
    twin: str = ""


def pieces_of(side: Side) -> list[Piece]:
    pieces: list[Piece] = []
    last_key: dict[Node, str] = {}
    table_head: Piece | None = None
    for node, group in groupby(placed(side.text, side.root), key=lambda found: found.node):
        found = list(group)
        above = tuple(last_key[parent] for parent in found[0].above if parent in last_key)
        if node.block.kind != "row" or "\n\n" in side.text[pieces[-1].sentence.end if pieces else 0 : node.block.start]:
            table_head = None
        above += (table_head.key,) if table_head else ()
        for sentence, _, _ in found:
            last_key[node] = key = "\0".join((*above[-1:], sentence.text))
            leads = bool(node.children) and (node.role != "text" or (node.ends_in_colon and sentence is found[-1][0]))
            pieces.append(Piece(sentence, key, above, node.role != "text", leads))
        if node.block.kind == "row" and not table_head:
            table_head = pieces[-1]
    return pieces


class Alignment:
    """`shared` pairs the blocks that a merge keeps once: the survivor's, and the other's.

    Where the survivor has them all, `is_held`. Otherwise they are the opening of two texts that are mostly that.
    """

    def __init__(self, keep: Document, other: Document) -> None:
        self.keep, self.other = Side(keep), Side(other)
        remaining, theirs = iter(self.keep.blocks().items()), self.other.blocks()
        held = [
            (twin, node)
            for node, block in theirs.items()
            if (twin := next((ours for ours, same in remaining if same == block), None))
        ]
        self.is_held = len(held) == len(theirs)
        self.shared = held if self.is_held else self._shared_opening()

    def _shared_opening(self) -> list[tuple[Node, Node]]:
        def is_shared(pair: tuple[Node, Node]) -> bool:
            is_plain = all(n.role == "text" and n.block.kind == "paragraph" and not n.children for n in pair)
            return is_plain and self.keep.written(pair[0]) == self.other.written(pair[1])

        pairs = list(takewhile(is_shared, zip(self.keep.root.children, self.other.root.children, strict=False)))
        size = sum(len(ours.words) for ours, _ in pairs)
        return pairs if all(2 * size >= len(side.document.body.strip()) for side in (self.keep, self.other)) else []

    def pieces(self) -> tuple[list[Piece], list[Piece]]:
        """Of the survivor, and of the other."""
        ours, theirs = pieces_of(self.keep), pieces_of(self.other)
        own, others = ({pair[side].block for pair in self.shared} for side in (0, 1))
        return _aligned(ours, theirs, own), _aligned(theirs, ours, others)


def _stems(text: str) -> str:
    return " ".join(terms(text[:1000]))


def _is_prose(piece: Piece) -> bool:
    return piece.sentence.block.kind in ("paragraph", "item") and not piece.is_heading


def _aligned(ours: list[Piece], theirs: list[Piece], shared: set[Block]) -> list[Piece]:
    prose = [piece.sentence.text for piece in theirs if _is_prose(piece)]
    stems = list(map(_stems, prose)) if len(ours) * len(prose) <= _MOST_COMPARED else []

    def judged(piece: Piece) -> Piece:
        text = piece.sentence.text
        if piece.sentence.block in shared:
            return piece._replace(standing=Standing.SHARED, twin=text)
        wanted = _stems(text) if _is_prose(piece) else ""
        best = closest_spelling(wanted, stems, _ALIKE) if wanted else None
        if best is None:
            return piece
        standing = Standing.OPPOSED if opposes(text, prose[best]) else Standing.ALIKE
        return piece._replace(standing=standing, twin=prose[best])

    return list(map(judged, ours))


def toggled(pieces: list[Piece], piece: Piece, unticked: frozenset[str]) -> frozenset[str]:
    """All that is under a piece goes and comes back with it, and nothing comes back without its lead-in."""
    family = {piece.key, *(other.key for other in pieces if piece.key in other.above)}
    return unticked - family - set(piece.above) if piece.key in unticked else unticked | family


def left_out(pieces: list[Piece], unticked: frozenset[str]) -> set[str]:
    """The keys that go: the unticked, all that is under them, and lead-ins with nothing left to lead."""
    gone = {piece.key for piece in pieces if piece.key in unticked or not unticked.isdisjoint(piece.above)}
    needed = {key for piece in pieces if piece.key not in gone and not piece.only_leads for key in piece.above}
    return gone | {piece.key for piece in pieces if piece.only_leads and piece.key not in needed}
