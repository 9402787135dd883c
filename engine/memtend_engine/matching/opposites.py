"""What a sentence denies and counts, and whether two differ in just one negation or one number."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from memtend_engine.matching.numbers import NUMBER, SPELT, Quantity, quantities_in
from memtend_engine.memo import lazy_pattern
from memtend_engine.text.diff import shared_ends
from memtend_engine.text.terms import JAPANESE_NOT, KOREAN_NOT, terms, word_for
from memtend_engine.text.word_lists import DO_NOT, FORBIDDEN

_NEGATORS = (
    rf"{DO_NOT}|should not|cannot|not|no longer|no|\w+n['’]t|avoid|instead of|rather than"
    r"|nicht|niemals|nie|keine?n?|jamais|pas|nunca|n[ãa]o|jangan|не|никогда"
)
_AT_THE_END = rf"{JAPANESE_NOT}|(?<=지 )(?:{KOREAN_NOT})|금지"
NEGATOR = lazy_pattern(rf"(?<![\w/-])(?:{_NEGATORS})(?![\w/-])|不要|禁止|不得|{_AT_THE_END}")
"""For lower-case text."""
EXCLUDER = lazy_pattern(rf"{NEGATOR.pattern}|(?<![\w/-])(?:without|sem|forbidden)(?![\w/-])")
"""Also the words that rule a thing out without denying the sentence. They tell texts apart, but prove no conflict."""
_CLAUSE_END = lazy_pattern(r"[,;:()—–→，。]|\.(?:\s|$)| -+ |\b(?:but|because|so|since|and (?=always|use))\b")
_NEGATIVE_LEAD = lazy_pattern(
    rf"{NEGATOR.pattern}|\b(?:{FORBIDDEN}|don['’]?ts|anti-?patterns?|blocked|bad|wrong|mistakes?"
    r"|pitfalls?|rejected|out of scope|non-goals?|examples?)\b"
)


class Clause(NamedTuple):
    """`negator` is empty where the clause denies nothing. `governed` is what follows it."""

    lead: str
    negator: str
    governed: str


def clauses(text: str, negators: re.Pattern[str] = NEGATOR) -> Iterator[Clause]:
    for clause in _CLAUSE_END.split(text):
        found = negators.search(clause)
        if found and not found[0].isascii() and re.search(_AT_THE_END, clause):
            # Japanese and Korean deny what came before.
            yield Clause("", found[0], negators.sub(" ", clause))
        elif found:
            yield Clause(clause[: found.start()], found[0], negators.sub(" ", clause[found.end() :]))
        else:
            yield Clause(clause, "", "")


def inverts_its_list(lead_in: str) -> bool:
    """The items under "Never:" mean the opposite of what they say."""
    return _NEGATIVE_LEAD.search(lead_in.lower()) is not None


# Too common to be terms, yet they narrow a sentence: "never push without tests" agrees with "push, with tests".
_QUALIFIER = lazy_pattern(r"\b(?:without|until|only|just|if|when|while|yet|before|after)\b")
_LABEL = lazy_pattern(r"^\W*(?:(?:why|how to apply|rule|note|important|critical)\W*:|\d+[.)] )")
_DEMAND = lazy_pattern(r"\b(?:always|must|use)\b")
_PREFERENCE = lazy_pattern(r"\b((?:prefer|favou?r)\w* [^,;]{1,80}?) over ")
# As stems, so that English alone loads no other script.
_FOREIGN_NEGATORS = {"не", "никогд", "ない", "않", "금지", "不要", "禁止", "不得"}
SENSE_TERMS = frozenset(
    {*terms("avoid longer nicht nie niemals kein keine keinen jamais pas nunca nao jangan"), *terms(" ".join(SPELT))}
    | _FOREIGN_NEGATORS
)
"""Terms that give a statement its sense and not its subject."""


class Claim(NamedTuple):
    text: str
    sequence: tuple[str, ...]
    """Every term but the quantities and the negating words."""
    denied: frozenset[str]
    quantities: tuple[Quantity, ...]

    @property
    def subject(self) -> frozenset[str]:
        return frozenset(self.sequence)


class Difference(NamedTuple):
    """Without `numbers`, it is a negation."""

    numbers: tuple[Quantity, Quantity] | None = None


def plain(text: str) -> str:
    return _LABEL.sub("", text.lower().replace("*", "").replace("`", ""))


@lru_cache(maxsize=20_000)
def claim(written: str) -> Claim:
    text = plain(written)
    quantities = quantities_in(text)
    values = {quantity.written for quantity in quantities}
    wordy = NUMBER.sub(lambda match: "" if match[0] in values else match[0], text) if values else text
    parts = list(clauses(_PREFERENCE.sub(r"\1 rather than ", wordy).replace("no more than", "at most")))
    sequence = tuple(term for part in parts for term in terms(f"{part.lead} {part.governed}"))
    return Claim(text, sequence, frozenset(term for part in parts for term in terms(part.governed)), quantities)


def opposes(a: str, b: str) -> Difference | None:
    """For two sentences that have the same terms, the one negation or number that keeps both from holding."""
    one, other = claim(a), claim(b)
    if one.subject != other.subject or set(_QUALIFIER.findall(one.text)) != set(_QUALIFIER.findall(other.text)):
        return None
    if len(one.subject) < 2 - all(_DEMAND.search(side.text) for side in (one, other)):
        return None
    if len(one.quantities) != len(other.quantities):
        return None
    pairs = zip(one.quantities, other.quantities, strict=True)
    match [(ours, theirs) for ours, theirs in pairs if ours.value != theirs.value]:
        case [] if _denies(one, other) or _denies(other, one):
            return Difference()
        case [(ours, theirs)] if one.denied == other.denied and _measure_one_thing(ours, theirs):
            return Difference((ours, theirs))
    return None


def _measure_one_thing(one: Quantity, other: Quantity) -> bool:
    return (one.unit, one.is_most) == (other.unit, other.is_most) and bool(one.unit or one.before == other.before)


def _denies(negative: Claim, other: Claim) -> bool:
    if negative.denied and other.denied:  # "tabs, not spaces" and "spaces, not tabs"
        # What both end with, as "in Go files", says where the choice applies.
        tail = shared_ends(negative.sequence, other.sequence)[1]
        ours, theirs = (
            side.denied.difference(side.sequence[len(side.sequence) - tail :]) for side in (negative, other)
        )
        return (ours or negative.denied).isdisjoint(theirs or other.denied)
    # The order counts, since "A never calls B" agrees with "B calls A".
    return bool(negative.denied) and negative.sequence == other.sequence and not NEGATOR.search(other.text)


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
