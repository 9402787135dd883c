"""Two memories side by side: what both say in the same place, what only one says, and where they disagree."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from memtend_engine.features.overlaps.counterparts import Counterparts, Side
from memtend_engine.matching.negation import EXCLUDER
from memtend_engine.matching.opposites import agrees, opposes
from memtend_engine.matching.scores import closest_spelling
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document
from memtend_engine.store.records import is_record
from memtend_engine.text.outline import LABEL, Node, placed, title_of, top_warnings
from memtend_engine.text.sentences import Sentence
from memtend_engine.text.terms import terms

_ALIKE = 72
_MOST_COMPARED = 250_000
_TELLING_WORDS = 4
_FEW_BLOCKS = 3
_SENSE = lazy_pattern(
    rf"{EXCLUDER.pattern}|\b(?:only|before|after|until|if|when|with|or|all|some|most|more|may|might|must|should|from"
    r"|on|in|for|at|during|unless|except|always|was|were|will)\b|[<>=≤≥≠?☀-➿]|`[^`]*`|(?<!\w)-?\d+|\[\[.*?\]\]|\]\(\S*\)"
)


class Standing(StrEnum):
    ONLY = "only"
    SHARED = "shared"  # word for word on the other side, in the same place
    COVERED = "covered"  # reworded, with nothing of its own
    ALIKE = "alike"  # reworded or in another place, so perhaps with something of its own
    OPPOSED = "opposed"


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
    """`is_woven` says whether the other's text can go in among the survivor's, or must stay one passage."""

    def __init__(self, keep: Document, other: Document) -> None:
        self.keep, self.other = Side(keep), Side(other)
        self.counterparts = Counterparts(self.keep, self.other)
        self.is_woven = not are_framed_apart(self.keep, self.other) and self._is_one_subject()
        if self.is_woven and (is_record(keep) or is_record(other)):
            self.is_woven = self._one_holds_the_other()

    def _one_holds_the_other(self) -> bool:
        """A record tells of one occasion, so the lines of two that differ must not be mixed."""
        twins = self.counterparts.twins
        sides = (self.keep, set(twins.values())), (self.other, set(twins))
        return any(
            all(found.sentence in shared for found in placed(side.text, side.body) if found.node.role == "text")
            for side, shared in sides
        )

    def _is_one_subject(self) -> bool:
        """Otherwise one's Why, steps or sections would seem to belong to the other's opening."""
        sides, twins = (self.keep, self.other), self.counterparts.twins
        ours, theirs = ([*_opening(side)] for side in sides)
        shared = [found.sentence for found in placed(self.other.text, self.other.body) if found.node.role == "text"]
        shared = [sentence for sentence in shared if sentence in twins]
        if all(node.role == "text" for side in sides for node in side.body.children):
            return bool(shared) or all(len(side.units(side.body)) <= _FEW_BLOCKS for side in sides)
        if not theirs:
            names_itself = (node.role == "heading" or LABEL.fullmatch(node.words) for node in self.other.body.children)
            return bool(shared) or all(names_itself)
        if not ours:
            return bool(shared)
        if all(s in twins for s in theirs) or any(s in twins and len(s.text.split()) >= _TELLING_WORDS for s in theirs):
            return True
        one, other = ours[0].text, theirs[0].text
        return closest_spelling(_stems(other), [_stems(one)], _ALIKE) is not None and agrees(one, other)

    def pieces(self) -> tuple[list[Piece], list[Piece]]:
        """Of the survivor, and of the other."""
        twins = self.counterparts.twins if self.is_woven else {}
        peers = self.counterparts.peers if self.is_woven else {}
        ours, theirs = pieces_of(self.keep), pieces_of(self.other)
        their_side = _aligned(theirs, ours, twins, peers, set())
        yielding = {piece.twin for piece in their_side if piece.standing is Standing.COVERED}
        return _aligned(ours, theirs, {b: a for a, b in twins.items()}, peers, yielding), their_side


def _opening(side: Side) -> Iterator[Sentence]:
    for node in side.body.children:
        if node.role == "text" and not node.is_trailer:
            yield from (found.sentence for found in placed(side.text, node))


def are_framed_apart(keep: Side, other: Side) -> bool:
    """A warning at the top, or a title with a subject of its own, covers one text and not the other."""
    ours, theirs = (list(map(side.words, top_warnings(side.root))) for side in (keep, other))
    if ours != theirs:
        return True
    title, own = title_of(other.root), title_of(keep.root)
    known = terms(f"{own.words if own else ''} {keep.document.name} {keep.document.description}")
    return title is not None and not set(terms(title.words)) <= set(known)


def _stems(text: str) -> str:
    return " ".join(terms(text[:1000]))


def _is_prose(piece: Piece) -> bool:
    return piece.sentence.block.kind in ("paragraph", "item") and not piece.is_heading


def _is_covered(text: str, twin: str) -> bool:
    # In the same order, since "the API before the workers" is not "the workers before the API".
    remaining = terms(LABEL.sub("", twin))
    is_within = all(term in remaining for term in terms(LABEL.sub("", text)))
    return is_within and _SENSE.findall(text.lower()) == _SENSE.findall(twin.lower()) and agrees(text, twin)


def _aligned(
    ours: list[Piece], theirs: list[Piece], twins: dict[Sentence, Sentence], peers: dict[Sentence, Node], kept: set[str]
) -> list[Piece]:
    """`kept` are texts that the other side already yields to, and so cannot yield in turn."""
    prose = [piece.sentence for piece in theirs if _is_prose(piece)]
    stems = [_stems(sentence.text) for sentence in prose] if len(ours) * len(prose) <= _MOST_COMPARED else []
    found = []
    for piece in ours:
        sentence, standing, twin = piece.sentence, Standing.ONLY, twins.get(piece.sentence)
        if twin:
            standing = Standing.SHARED
        elif _is_prose(piece) and (wanted := _stems(sentence.text)):
            best = closest_spelling(wanted, stems, _ALIKE)
            if twin := None if best is None else prose[best]:
                are_peers = sentence in peers and peers[sentence] is peers.get(twin)
                if opposes(sentence.text, twin.text):
                    standing = Standing.OPPOSED
                elif are_peers and sentence.text not in kept and _is_covered(sentence.text, twin.text):
                    standing = Standing.COVERED
                else:
                    standing = Standing.ALIKE
        found.append(piece._replace(standing=standing, twin=twin.text if twin else ""))
    return found


def toggled(pieces: list[Piece], piece: Piece, unticked: frozenset[str]) -> frozenset[str]:
    """All that is under a piece goes and comes back with it, and nothing comes back without its lead-in."""
    family = {piece.key, *(other.key for other in pieces if piece.key in other.above)}
    return unticked - family - set(piece.above) if piece.key in unticked else unticked | family


def left_out(pieces: list[Piece], unticked: frozenset[str]) -> set[str]:
    """The keys that go: the unticked, all that is under them, and lead-ins with nothing left to lead."""
    gone = {piece.key for piece in pieces if piece.key in unticked or not unticked.isdisjoint(piece.above)}
    needed = {key for piece in pieces if piece.key not in gone and not piece.only_leads for key in piece.above}
    return gone | {piece.key for piece in pieces if piece.only_leads and piece.key not in needed}
