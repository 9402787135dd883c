"""What statements that disagree are about. It is part of a finding's id, so a change here ends dismissals."""

from collections.abc import Sequence

from memtend_engine.matching.numbers import Quantity
from memtend_engine.matching.opposites import claim, plain
from memtend_engine.text.terms import terms, word_for

LIMIT_WORDS = frozenset(terms("max maximum up capped limited limit"))
_LONGEST_SUBJECT = 10


def subject_of(texts: Sequence[str], number: Quantity | None) -> str:
    """The phrase around the words that every text has, as the shortest puts it; else just those words."""
    common = frozenset.intersection(*(claim(text).subject for text in texts)) - LIMIT_WORDS
    text = min(texts, key=lambda text: (len(text), text))
    written = plain(text).split()
    shared = [n for n, word in enumerate(written) if not common.isdisjoint(terms(word))]
    if len(shared) > 1 and shared[-1] - shared[0] < _LONGEST_SUBJECT:
        phrase = ("N" if number and word[0].isdigit() else word for word in written[shared[0] : shared[-1] + 1])
        return " ".join(phrase).rstrip(".,;:!")
    words = dict.fromkeys(word_for(term, text) for term in terms(text) if term in common)
    return " ".join(list(words)[:5]).lower() or (number.unit if number else "") or "one subject"
