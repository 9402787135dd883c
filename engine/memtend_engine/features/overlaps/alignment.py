"""Two memories sentence by sentence: what both say, what only one says, and where they disagree."""

import re
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.matching.negation import EXCLUDER
from memtend_engine.matching.opposites import agrees, opposes
from memtend_engine.matching.scores import closest_spelling
from memtend_engine.model import Document
from memtend_engine.text.sentences import Block, Sentence, find_blocks, sentences_of
from memtend_engine.text.terms import terms

LABEL = re.compile(r"\**(Why|How to apply)\**:\**\s*", re.I)
_ALIKE = 72
_MOST_COMPARED = 250_000
_WORD = re.compile(r"\w+(?:['’.,]\w+)*|[<>=+%$€£≤≥≠/]|(?<!\w)[-!~]+(?=\w)")
_SENSE = re.compile(
    rf"{EXCLUDER.pattern}|\b(?:only|before|after|until|if|when|with|or|all|some|most|more|may|might|must|should"
    r"|from|on|was|were|will)\b|[<>=≤≥≠]|`[^`]*`|(?<!\w)-\d"
)
_FILLERS = frozenset(("a", "an", "the"))


class Standing(StrEnum):
    ONLY = "only"
    SHARED = "shared"  # word for word on the other side
    COVERED = "covered"  # reworded, with nothing of its own
    ALIKE = "alike"  # reworded, so perhaps with something of its own
    OPPOSED = "opposed"


class Piece(NamedTuple):
    """`twin` is the text on the other side that gives it its standing."""

    sentence: Sentence
    standing: Standing
    twin: str = ""

    @property
    def is_heading(self) -> bool:
        return self.sentence.block.kind == "heading"


def pieces_of(document: Document) -> list[Sentence]:
    """A table is one piece, since its rows mean nothing without its head."""
    text = document.text
    blocks: list[Block] = []
    for block in find_blocks(text, document.header.end):
        if (
            block.kind == "row"
            and blocks
            and blocks[-1].kind == "row"
            and "\n\n" not in text[blocks[-1].end : block.start]
        ):
            blocks[-1] = blocks[-1]._replace(end=block.end)
        else:
            blocks.append(block)
    return [sentence for block in blocks for sentence in sentences_of(text, block)]


def comparable_words(sentence: Sentence) -> tuple[str, ...]:
    """Blind to case, emphasis, articles and punctuation, except in code."""
    if sentence.block.kind == "verbatim":
        return (sentence.text,)
    parts = LABEL.sub("", sentence.text, count=1).split("`")
    words = (w for n, part in enumerate(parts) for w in (part.split() if n % 2 else _WORD.findall(part.casefold())))
    return tuple(word for word in words if word not in _FILLERS) or (sentence.text,)


def _standing(text: str, twin: str) -> Standing:
    if opposes(text, twin):
        return Standing.OPPOSED
    # In the same order, since "the API before the workers" is not "the workers before the API".
    remaining = terms(LABEL.sub("", twin))
    is_within = all(term in remaining for term in terms(LABEL.sub("", text)))
    same_sense = _SENSE.findall(text.lower()) == _SENSE.findall(twin.lower()) and agrees(text, twin)
    return Standing.COVERED if is_within and same_sense else Standing.ALIKE


def align(ours: list[Sentence], theirs: list[Sentence]) -> list[Piece]:
    """Each of `ours` with its standing among `theirs`."""
    exact = {comparable_words(sentence): sentence.text for sentence in theirs}
    prose = [sentence.text for sentence in theirs if sentence.block.kind in ("paragraph", "item")]
    stems = [" ".join(terms(text[:1000])) for text in prose] if len(ours) * len(prose) <= _MOST_COMPARED else []
    pieces = []
    for sentence in ours:
        piece = Piece(sentence, Standing.ONLY)
        if twin := exact.get(comparable_words(sentence)):
            piece = Piece(sentence, Standing.SHARED, twin)
        elif sentence.block.kind in ("paragraph", "item") and (wanted := " ".join(terms(sentence.text[:1000]))):
            best = closest_spelling(wanted, stems, _ALIKE)
            if best is not None:
                twin = prose[best]
                piece = Piece(sentence, _standing(sentence.text, twin), twin)
        pieces.append(piece)
    return pieces
