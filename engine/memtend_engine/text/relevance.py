"""How well each of many texts answers some words, by BM25 over a name, a description and a body."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from memtend_engine.text.terms import terms

_SATURATION = 1.2
_LENGTH_PULL = 0.75
_FIELD_WEIGHTS = (3.0, 2.0, 1.0)
_MOST_KEPT = 256


class Stems(NamedTuple):
    """A text's terms, each between spaces of its own. Counting in one string needs no index to be built first."""

    spelt: str
    length: int


def stems_of(text: str) -> Stems:
    found = list(terms(text))
    return Stems(f" {'  '.join(found)} ", len(found))


class Relevance:
    """Each of `texts` is a name, a description and a body. They are known by their position."""

    def __init__(self, texts: Sequence[tuple[Stems, Stems, Stems]]) -> None:
        self._count = len(texts)
        self._fields: list[tuple[list[str], list[float]]] = []
        self._known: dict[str, dict[int, float]] = {}
        for n, weight in enumerate(_FIELD_WEIGHTS):
            field = [text[n] for text in texts]
            usual = sum(stems.length for stems in field) / max(1, len(field)) or 1
            worth = [weight / (1 - _LENGTH_PULL + _LENGTH_PULL * stems.length / usual) for stems in field]
            self._fields.append(([stems.spelt for stems in field], worth))

    def of_term(self, term: str, *, is_begun: bool = False) -> dict[int, float]:
        """The score of each text that has it. A term that `is_begun` matches all that start so."""
        needle = f" {term}" if is_begun else f" {term} "
        if (known := self._known.get(needle)) is None:
            if len(self._known) > _MOST_KEPT:
                self._known.clear()
            known = self._known[needle] = self._scored(needle)
        return known

    def _scored(self, needle: str) -> dict[int, float]:
        uses: dict[int, float] = {}
        for texts, worth in self._fields:
            for n, text in enumerate(texts):
                if times := text.count(needle):
                    uses[n] = uses.get(n, 0) + times * worth[n]
        rarity = log(1 + (self._count - len(uses) + 0.5) / (len(uses) + 0.5))
        return {n: rarity * use / (use + _SATURATION) for n, use in uses.items()}
