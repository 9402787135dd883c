"""Bringing one sentence into line with another: by changing its number, or by replacing all of it."""

import re

from memtend_engine.matching.negation import NEGATOR
from memtend_engine.matching.numbers import NUMBER, Quantity, quantities_in
from memtend_engine.matching.opposites import SENSE_TERMS, plain
from memtend_engine.text.lines import splice
from memtend_engine.text.terms import terms

_MARKER = "987654321"


def renumbered(text: str, old: Quantity, new: Quantity) -> str | None:
    """Only the number that is in dispute, should the same digits stand twice."""
    digits = new.written.rstrip("%abcdefghijklmnopqrstuvwxyz") or new.value
    for match in re.finditer(NUMBER.pattern, text, re.I):
        marked = plain(" ".join(splice(text, [(*match.span(1), _MARKER)]).split()))
        found = (q for q in quantities_in(marked) if q.value == _MARKER)
        if match[0].lower() == old.written and any((q.unit, q.is_most) == (old.unit, old.is_most) for q in found):
            return splice(text, [(*match.span(1), digits)])
    return None


def says_no_more(text: str, winner: str) -> bool:
    """Whether the winner's sentence can stand in its place, with nothing lost but the dispute."""
    return set(terms(NEGATOR.sub("", plain(text)))) - SENSE_TERMS <= set(terms(plain(winner)))
