"""Which blocks of one memory answer to which of another's. Only blocks under the same headings and lead-ins can."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.matching.wording import comparable_words
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document
from memtend_engine.text.outline import Node, outline, placed, title_of, warnings_of
from memtend_engine.text.sentences import Sentence, sentences_of

Unit = list[Node]
"""What only moves as a whole: numbered steps, a table, or one block with all that is under it."""
_LEANS_BACK = lazy_pattern(
    r"(?i)\W*(?:it|its|this|that|these|those|they|their|then|otherwise|but|so|instead|however|also|there|here|both"
    r"|such|if so|if not|hence|therefore|and|or)\b"
)
_SETS_A_SCOPE = lazy_pattern(r"(?i)^\W*(?:for|in|on|at|if|when|while|before|after|during|unless)\b|\bonly\b|:|\?")
_STANDS_ALONE = 6


class Side:
    """One memory as a tree. `body` is what is under its title, if it has one."""

    def __init__(self, document: Document) -> None:
        self.document, self.text = document, document.text
        self.root = outline(self.text, document.header.end)
        self.body = title_of(self.root) or self.root

    def sentences(self, node: Node) -> list[Sentence]:
        return list(sentences_of(self.text, node.block))

    def words(self, node: Node) -> tuple[str, ...]:
        return comparable_words(node.words.rstrip("*: ") if node.role == "label" else node.words)

    def said(self, sentence: Sentence) -> tuple[str, ...]:
        block = sentence.block
        box = re.findall(r"\[[ x]\]", self.text[block.start : block.text_start].lower())
        if block.kind == "verbatim":
            return (self.text[sentence.start : sentence.end],)
        return (*box, *comparable_words(sentence.text))

    def units(self, parent: Node) -> list[Unit]:
        units: list[Unit] = []
        for node in parent.children:
            last = units[-1][-1] if units else parent
            is_row = (
                node.block.kind == last.block.kind == "row" and "\n\n" not in self.text[last.end : node.block.start]
            )
            # Code that stands between two steps belongs to the first.
            is_step = bool(units) and units[-1][0].is_step and (node.is_step or node.block.kind == "verbatim")
            if units and (is_row or is_step):
                units[-1].append(node)
            else:
                units.append([node])
        return units

    def contents(self, unit: Unit) -> list[tuple[object, Sentence]]:
        """Each sentence, keyed by its words and by what it stands under within the unit."""
        found = (each for node in unit for each in placed(self.text, node))
        return [((tuple(map(self.words, above)), self.said(sentence)), sentence) for sentence, _, above in found]


class Addition(NamedTuple):
    """The other's `unit` goes under the survivor's `parent`. `sentences` are given where only some are new."""

    parent: Node
    unit: Unit
    sentences: list[Sentence] | None = None


class Counterparts:
    def __init__(self, keep: Side, other: Side) -> None:
        self._keep, self._other = keep, other
        self.twins: dict[Sentence, Sentence] = {}
        """For each of the other's sentences that the survivor has in the same place, that one."""
        self.peers: dict[Sentence, Node] = {}
        """The sentences of both that can be exchanged alone, each with the survivor's node that it belongs under."""
        self.fuller: dict[Node, tuple[Unit, Unit]] = {}
        """By its first node, a unit of the survivor's and the other's longer form of it."""
        self.additions: list[Addition] = []
        if keep.body.role == other.body.role == "heading" and keep.words(keep.body) == other.words(other.body):
            self._pair_heads(keep.body, other.body)
        self._match(keep.body, other.body)

    def _pair_heads(self, ours: Node, theirs: Node) -> None:
        self.twins.update(zip(self._other.sentences(theirs), self._keep.sentences(ours), strict=False))

    def _match(self, ours: Node, theirs: Node) -> None:
        keep, other = self._keep, self._other
        own_units = keep.units(ours)
        own = [(unit, keep.contents(unit)) for unit in own_units if unit[0].role == "text"]
        by_key: dict[object, list[int]] = {}
        for n, (_, contents) in enumerate(own):
            for key in {key for key, _ in contents}:
                by_key.setdefault(key, []).append(n)
        heads = {(unit[0].role, keep.words(unit[0])): unit[0] for unit in own_units[::-1] if len(unit) == 1}
        free = {keep.said(sentence): sentence for unit in own_units for sentence in _free(keep, unit)}
        self.peers.update(dict.fromkeys(free.values(), ours))
        for unit in other.units(theirs):
            node, contents = unit[0], other.contents(unit)
            self.peers.update(dict.fromkeys(_free(other, unit), ours))
            akin = sorted({n for key, _ in contents for n in by_key.get(key, ())}) if node.role == "text" else []
            if any(self._one_holds_the_other(*own[n], unit, contents) for n in akin):
                continue
            head = heads.get((node.role, other.words(node))) if len(unit) == 1 else None
            if head and list(map(keep.words, warnings_of(head))) != list(map(other.words, warnings_of(node))):
                head = None
            if head and (node.role != "text" or (_are_bullet_lists(head, node) and head not in self.fuller)):
                self._pair_heads(head, node)
                self._match(head, node)
            else:
                self._add(ours, unit, free)

    def _one_holds_the_other(
        self, ours: Unit, own: list[tuple[object, Sentence]], theirs: Unit, contents: list[tuple[object, Sentence]]
    ) -> bool:
        """All of it, in the same order. Only steps may gain a new start, since a first sentence can set the scope."""
        are_steps = ours[0].is_step and theirs[0].is_step
        if not are_steps and (ours[0].is_step or theirs[0].is_step or own[0][0] != contents[0][0]):
            return False
        if pairs := _in_order(contents, own):
            self.twins.update(pairs)
            return True
        is_taken = ours[0] in self.fuller or any(addition.parent is ours[0] for addition in self.additions)
        is_like = ours[0].block.kind == theirs[0].block.kind and ours[0].depth == theirs[0].depth
        if is_like and not is_taken and (pairs := _in_order(own, contents)):
            self.twins.update((b, a) for a, b in pairs)
            self.fuller[ours[0]] = ours, theirs
            return True
        return False

    def _add(self, parent: Node, unit: Unit, free: dict[tuple[str, ...], Sentence]) -> None:
        other = self._other
        shared = {s: twin for s in _free(other, unit) if (twin := free.get(other.said(s)))}
        self.twins.update(shared)
        new = [sentence for sentence in other.sentences(unit[0]) if sentence not in shared]
        if new or not shared:
            self.additions.append(Addition(parent, unit, new if shared else None))


def _in_order(
    part: list[tuple[object, Sentence]], whole: list[tuple[object, Sentence]]
) -> list[tuple[Sentence, Sentence]]:
    remaining = iter(whole)
    pairs = [(sentence, twin) for key, sentence in part if (twin := next((s for k, s in remaining if k == key), None))]
    return pairs if len(pairs) == len(part) else []


def _free(side: Side, unit: Unit) -> Iterator[Sentence]:
    """The sentences that neither lean on their neighbours nor are leant on."""
    node = unit[0]
    if len(unit) > 1 or node.role != "text" or node.is_step or node.children or node.ends_in_colon:
        return
    found = side.sentences(node)
    if node.block.kind == "item" and len(found) == 1 and side.said(found[0]) == side.words(node):
        yield found[0]
    for n, sentence in enumerate(found if node.block.kind == "paragraph" else ()):
        if n + 1 < len(found) and _SETS_A_SCOPE.search(sentence.text):
            return
        is_tied = any(_LEANS_BACK.match(near.text) for near in found[max(n, 1) : n + 2])
        if not is_tied and (not n or len(sentence.text.split()) >= _STANDS_ALONE):
            yield sentence


def _are_bullet_lists(*leads: Node) -> bool:
    children = [child for lead in leads for child in lead.children]
    return all(lead.children and not lead.is_step for lead in leads) and all(
        child.block.kind == "item" and not child.is_step and child.depth == children[0].depth for child in children
    )
