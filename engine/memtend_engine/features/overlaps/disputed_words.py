"""Bringing one sentence into line with another by changing only the number or the words that they differ on."""

import re

from memtend_engine.matching.negation import NEGATOR
from memtend_engine.matching.numbers import NUMBER, Quantity, quantities_in
from memtend_engine.matching.opposites import SENSE_TERMS, opposes, plain
from memtend_engine.memo import lazy_pattern
from memtend_engine.text.diff import opcodes
from memtend_engine.text.lines import splice
from memtend_engine.text.outline import LABEL
from memtend_engine.text.terms import terms

_WORD = lazy_pattern(r"`[^`]*`|\w+(?:['’-]\w+)*")
_OF_STRESS = frozenset(("always", "do", "does", "must", "should"))
_OF_SENSE = _OF_STRESS | {"before", "after", "on", "off"}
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
    # Words that are only the loser's are not in dispute, so they are not compared.
    known = {word[0].lower() for word in theirs}
    ours = [word for word in ours if word[0].lower() in known or _has_sense(word[0].lower())]
    old, new = ([word[0].lower() for word in side] for side in (ours, theirs))
    changes = [
        c for c in opcodes(old, new) if not c.equal and _turns(old[c.start : c.end] + new[c.new_start : c.new_end])
    ]
    if len(changes) != 1:
        return None
    change = changes[0]
    words = " ".join(new[change.new_start : change.new_end])
    # Where a word is added or taken away, the next one gives up its capital or gains it.
    is_swap = bool(words) and change.start < change.end
    span = ours[change.start : change.end + (not is_swap)]
    if not is_swap and change.end == len(ours):
        return None
    first, last = span[0], span[-1]
    if text[first.start() : last.end()].split() != [word[0] for word in span]:
        return None
    if is_swap:
        words = words.upper() if first[0].isupper() else words
    else:
        words = f"{words} {last[0].lower() if last is ours[0] and last[0].istitle() else last[0]}".lstrip()
    words = words[0].upper() + words[1:] if first[0][0].isupper() and (is_swap or first is ours[0]) else words
    result = splice(text, [(first.start(), last.end(), words)])
    return None if opposes(" ".join(result.split()), winner) else result


def says_no_more(text: str, winner: str) -> bool:
    """Whether the winner's sentence can stand in its place, with nothing lost but the dispute."""
    return set(terms(NEGATOR.sub("", plain(text)))) - SENSE_TERMS <= set(terms(plain(winner)))


def _start(text: str) -> int:
    return label.end() if (label := LABEL.match(text)) else 0


def _has_sense(word: str) -> bool:
    return word in _OF_SENSE or bool(NEGATOR.fullmatch(word)) or not SENSE_TERMS.isdisjoint(terms(word))


def _turns(words: list[str]) -> bool:
    return all(map(_has_sense, words)) and not _OF_STRESS.issuperset(words)
