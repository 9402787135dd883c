"""Bringing one sentence into line with another by changing only the number or the words that they differ on."""

import re

from memtend_engine.matching.negation import NEGATOR
from memtend_engine.matching.numbers import NUMBER, Quantity, quantities_in
from memtend_engine.matching.opposites import SENSE_TERMS, opposes, plain
from memtend_engine.text.diff import opcodes
from memtend_engine.text.lines import splice
from memtend_engine.text.outline import LABEL
from memtend_engine.text.terms import terms

_WORD = re.compile(r"`[^`]*`|\w+(?:['’-]\w+)*")
_OF_SENSE = frozenset("always do does must should before after on off".split())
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


def turned(text: str, winner: str) -> str | None:
    """With the winner's "never" for its "always", and so on. None where that alone does not settle it."""
    ours, theirs = (list(_WORD.finditer(side, _start(side))) for side in (text, winner))
    old, new = ([word[0].lower() for word in side] for side in (ours, theirs))
    changes = [
        c for c in opcodes(old, new) if not c.equal and _is_sense(old[c.start : c.end] + new[c.new_start : c.new_end])
    ]
    if len(changes) != 1 or (change := changes[0]).end == len(ours) == change.start:
        return None
    words = " ".join(new[change.new_start : change.new_end])
    first = ours[change.start]
    if change.start < change.end and words:
        start, end = first.start(), ours[change.end - 1].end()
        words = words.upper() if first[0].isupper() else words.capitalize() if first[0].istitle() else words
    elif change.end < len(ours):
        # A word is added or taken away, so the next one gives up its capital or gains it.
        following = ours[change.end]
        start, end, after = first.start(), following.end(), following[0]
        if text[start : following.start()].strip(" \n") != " ".join(w[0] for w in ours[change.start : change.end]):
            return None
        is_capital = first[0][0].isupper() and not change.start
        words = f"{words} {after.lower() if is_capital and after.istitle() else after}".lstrip()
        words = words[0].upper() + words[1:] if is_capital else words
    else:
        return None
    result = splice(text, [(start, end, words)])
    return None if opposes(" ".join(result.split()), winner) else result


def says_no_more(text: str, winner: str) -> bool:
    """Whether the winner's sentence can stand in its place, with nothing lost but the dispute."""
    return set(terms(NEGATOR.sub("", plain(text)))) - SENSE_TERMS <= set(terms(plain(winner)))


def _start(text: str) -> int:
    return label.end() if (label := LABEL.match(text)) else 0


def _is_sense(words: list[str]) -> bool:
    rest = NEGATOR.sub("", " ".join(words)).split()
    turns = len(rest) < len(words) or not set(words) <= {"always", "do", "does", "must", "should"}
    return turns and all(word in _OF_SENSE or not SENSE_TERMS.isdisjoint(terms(word)) for word in rest)
