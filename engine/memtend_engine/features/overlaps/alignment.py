"""Two memories side by side, and their merged text. No line of one goes in among the lines of the other."""

from collections.abc import Collection
from enum import StrEnum
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from memtend_engine.matching.opposites import opposes
from memtend_engine.matching.scores import closest_spelling
from memtend_engine.model import Document
from memtend_engine.text.context import inert
from memtend_engine.text.lines import Replacement, append_block, splice
from memtend_engine.text.outline import Node, outline, placed, title_of
from memtend_engine.text.sentences import Block, Sentence
from memtend_engine.text.terms import terms
from memtend_engine.text.words import fold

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
    If the other `has_own_scope`, only the very same text holds it: what the survivor adds may not be true there.
    """

    def __init__(self, keep: Document, other: Document, *, has_own_scope: bool) -> None:
        self.keep, self.other = Side(keep), Side(other)
        own, theirs = self.keep.blocks(), self.other.blocks()
        remaining = iter(own.items())
        held = [
            (twin, node)
            for node, block in theirs.items()
            if (twin := next((ours for ours, same in remaining if same == block), None))
        ]
        self.is_held = len(held) == len(theirs) and (not has_own_scope or len(theirs) in (0, len(own)))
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


_DEEPEST_HEADING = 6


def _written(text: str, block: Block, chosen: list[Sentence]) -> str:
    """A block with only the chosen sentences, keeping its bullet."""
    gaps = [text[before.end : after.start] for before, after in pairwise(chosen)]
    leads = [text[block.start : block.text_start], *(" " if gap.strip() else gap for gap in gaps)]
    written = (text[sentence.start : sentence.end] for sentence in chosen)
    return "".join(lead + words for lead, words in zip(leads, written, strict=True))


def without(side: Side, gone: Collection[str]) -> Document:
    """The memory without the pieces whose keys are `gone`."""
    text = side.text
    changes: list[Replacement] = []
    for block, group in groupby(pieces_of(side), key=lambda piece: piece.sentence.block):
        found = list(group)
        kept = [piece.sentence for piece in found if piece.key not in gone]
        if not kept:
            # With the gap after it, so that what follows a label or a lead-in moves up to it.
            after = text[block.end :]
            rest = after.lstrip("\n")
            if block.kind == "row" and not (rule := rest.partition("\n")[0]).strip("|:- ") and "|" in rule:
                rest = rest[len(rule) :].lstrip("\n")
            is_last_in_list = block.kind in ("item", "row") and after[: len(after) - len(rest)].endswith("\n\n")
            keeps_gap = is_last_in_list and not text.endswith("\n\n", 0, block.start)
            changes.append((block.start, len(text) - len(rest) - keeps_gap, ""))
        elif len(kept) < len(found):
            changes.append((block.start, block.end, _written(text, block, kept)))
    return side.document.with_text(splice(text, changes).rstrip("\n") + "\n") if changes else side.document


def combined(alignment: Alignment, keep_title: str, other_title: str, *, share_opening: bool) -> str:
    """Each under its own title and description, which may be all that says where it applies."""
    keep, other = alignment.keep, alignment.other
    shared = alignment.shared if share_opening else []
    ours, theirs = (
        (node.end for node in shared[-1]) if shared else (keep.document.header.end, other.document.header.end)
    )
    depth = 1 if title_of(keep.root) else 2
    sections = _as_section(keep, ours, keep_title, depth), _as_section(other, theirs, other_title, depth)
    return "\n\n".join(filter(None, (keep.text[:ours].rstrip("\n"), *sections))) + "\n"


def with_section(alignment: Alignment, other_title: str) -> str:
    """For a survivor that is already a row of such sections."""
    depth, other = alignment.keep.root.children[-1].depth or 2, alignment.other
    return append_block(alignment.keep.text, _as_section(other, other.document.header.end, other_title, depth))


def _headings(node: Node) -> list[Node]:
    return [found for child in node.children if child.role == "heading" for found in (child, *_headings(child))]


def _as_section(side: Side, start: int, title: str, depth: int) -> str:
    """The text from `start` on. `title` is for a text that has none."""
    named = (node for node in side.root.children[:1] if node.role == "heading" and fold(node.words) == fold(title))
    own = title_of(side.root) or next(named, None)
    if own:
        title, start = own.words, own.block.end
    headings = [heading for heading in _headings(side.root) if heading is not own]
    levels = depth + 1 - min((heading.depth for heading in headings), default=0)
    changes = [
        (at := side.text.index("#", h.block.start) - start, at + h.depth, "#" * min(h.depth + levels, _DEEPEST_HEADING))
        for h in headings
    ]
    body, description = splice(side.text[start:], changes).strip("\n"), side.document.description
    is_said = fold(description) in (fold(title), fold(body.partition("\n")[0]))
    return "\n\n".join(filter(None, (f"{'#' * depth} {title}", "" if is_said else inert(description), body)))
