"""Whether two statements disagree: one subject, with another number or the opposite sense."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from memtend_engine.matching.negation import NEGATOR, clauses
from memtend_engine.matching.numbers import NUMBER, SPELT, Quantity, is_rounding, quantities_in
from memtend_engine.matching.scores import shared_share
from memtend_engine.memo import lazy_pattern
from memtend_engine.text.terms import terms

# These turn a negation round or narrow it: "never push without tests" agrees with "test, then push".
_QUALIFIER = lazy_pattern(r"\b(?:without|unless|until|except|only|just|if|when|while|forget|skip|yet|alone)\b")
_LABEL = lazy_pattern(r"^\W*(?:(?:why|how to apply|rule|note|important|critical)\W*:|\d+[.)] )")
_PROHIBITION = lazy_pattern(
    r"\b(?:stop|dislik\w*|hate\w*|forbid\w*|ban(?:ned)?|prohibit\w*|none|nothing|nobody|bad|risky|over|vs)\b"
)
_PASSIVE = lazy_pattern(
    r"\b(?:is|are|be|been|was|were|gets?) (?:(?:not|never|always|\w+ly) )?(?:\w+e[dn]|run|built|kept|set)\b"
)
_CODE = lazy_pattern(r"`([^`]+)`")
_DEMAND = lazy_pattern(r"\b(?:always|must|use|required?)\b")
_ANTONYMS = [
    (lazy_pattern(rf"\b(?:{one})\b"), lazy_pattern(rf"\b(?:{other})\b"))
    for one, other in (
        ("before", "after"),
        ("enabled?", "disabled?"),
        ("allowed|permitted", "forbidden|banned|prohibited"),
        ("required|mandatory", "optional"),
        ("true", "false"),
        ("on", "off"),
    )
]
SAME_SUBJECT = 0.75
SENSE_TERMS = frozenset(
    terms(
        "avoid longer enable disable allowed permitted forbidden banned prohibited required mandatory optional "
        "nicht nie niemals kein keine keinen jamais pas nunca nao jangan true false off " + " ".join(SPELT)
    )
) | {
    "не",
    "никогд",
    "ない",
    "않",
    "금지",
    "不要",
    "禁止",
    "不得",
}  # as stems, so that English alone loads no other script
"""Terms that give a statement its sense and not its subject."""
LIGHT_TERMS = frozenset(terms("set run listen keep need require take currently seconds minutes hours days"))
"""Terms that only carry a number: "runs on port 80" and "listens on port 81" are about one thing."""


class Claim(NamedTuple):
    text: str
    subject: frozenset[str]
    """Every term but the quantities."""
    affirmed: frozenset[str]
    denied: tuple[tuple[str, frozenset[str]], ...]
    """Each negating word, and what it governs."""
    qualifiers: frozenset[str]
    quantities: tuple[Quantity, ...]

    @property
    def governed(self) -> frozenset[str]:
        return frozenset[str]().union(*(governed for _, governed in self.denied))


class Difference(NamedTuple):
    """The word in which each of two statements differs. It is empty for one that only lacks the other's negation."""

    ours: str
    theirs: str
    numbers: tuple[Quantity, Quantity] | None = None


def _unmarked(text: str) -> str:
    return text.replace("*", "").replace("`", "")


def plain(text: str) -> str:
    return _LABEL.sub("", _unmarked(text.lower()))


@lru_cache(maxsize=20_000)
def claim(written: str) -> Claim:
    text = plain(written)
    quantities = quantities_in(text)
    values = {quantity.written for quantity in quantities}
    wordy = NUMBER.sub(lambda match: "" if match[0] in values else match[0], text) if values else text
    affirmed: set[str] = set()
    denied = []
    for clause in clauses(wordy.replace("no more than", "at most")):
        affirmed.update(terms(clause.lead))
        if clause.negator and (governed := frozenset(terms(clause.governed))):
            denied.append((clause.negator, governed))
    subject = frozenset(affirmed.union(*(governed for _, governed in denied)))
    return Claim(text, subject, frozenset(affirmed), tuple(denied), frozenset(_QUALIFIER.findall(text)), quantities)


def may_oppose(a: str, b: str) -> bool:
    """Far cheaper than `opposes`, and false for most pairs that have no number, negation or word of sense."""
    return _has_sense(a) or _has_sense(b)


@lru_cache(maxsize=20_000)
def _has_sense(written: str) -> bool:
    text = written.lower()
    if "before" in text or not SENSE_TERMS.isdisjoint(terms(text)):
        return True
    return any(pattern.search(_unmarked(text)) for pattern in (NUMBER, NEGATOR))


def _have_one_subject(a: frozenset[str], b: frozenset[str]) -> bool:
    return len(a & b) > 1 and (a <= b or b <= a) and shared_share(a, b) >= SAME_SUBJECT


def opposes(a: str, b: str) -> Difference | None:
    """What keeps two statements from both holding, or None. Meant for a sentence or a bullet each."""
    one, other = claim(a), claim(b)
    qualifiers = one.qualifiers ^ other.qualifiers
    if qualifiers and not (qualifiers <= {"when", "while"} and one.subject == other.subject):
        return None
    if _have_one_subject(one.subject - LIGHT_TERMS, other.subject - LIGHT_TERMS) and (
        reason := _other_number(one, other)
    ):
        return reason
    is_bare_order = one.subject == other.subject and all(_DEMAND.search(side.text) for side in (one, other))
    if len(one.subject & other.subject) < 2 - is_bare_order or shared_share(one.subject, other.subject) < SAME_SUBJECT:
        return _antonyms(one, other) if len(one.subject & other.subject) > 1 else None
    if word := _denial(one, other):
        return Difference(word, "")
    if word := _denial(other, one):
        return Difference("", word)
    # With a word of its own on each side, they are about two things: "staging has 4", "production has 8".
    if one.subject - other.subject and other.subject - one.subject:
        return _antonyms(one, other)
    return _other_number(one, other) or _antonyms(one, other)


def _denial(negative: Claim, positive: Claim) -> str | None:
    if _PROHIBITION.search(positive.text):
        return None
    for word, governed in negative.denied:
        # "No cache" beside "the cache" is a heading or an aside more often than a denial.
        if word == "no" and not positive.denied and not _DEMAND.search(positive.text):
            continue
        if governed <= positive.affirmed and not governed <= negative.affirmed and not governed & positive.governed:
            if negative.subject - positive.subject and positive.subject - negative.subject:
                continue
            if not _is_converse(negative, positive):
                return word
    return None


def _is_converse(negative: Claim, positive: Claim) -> bool:
    """ "A never calls B" agrees with "B calls A". A passive swaps the two sides and keeps the sense."""
    if bool(_PASSIVE.search(negative.text)) != bool(_PASSIVE.search(positive.text)):
        return False
    said = list(terms(positive.text))
    for clause in clauses(negative.text):
        verb, *objects = list(terms(clause.governed)) or [""]
        if verb in said:
            before, after = set(said[: said.index(verb)]), set(said[said.index(verb) + 1 :])
            if set(terms(clause.lead)) & (after - before) and set(objects) & (before - after):
                return True
    return False


def _other_number(one: Claim, other: Claim) -> Difference | None:
    if bool(one.denied) != bool(other.denied):
        return None
    ours, theirs = ({quantity.value for quantity in side.quantities} for side in (one, other))
    if len(ours - theirs) > 2:  # two tallies, taken at different times
        return None
    for first, second in product(one.quantities, other.quantities):
        if first.unit == second.unit and is_rounding(first, second):
            ours, theirs = ours | {second.value}, theirs | {first.value}
    for first in one.quantities:
        for second in other.quantities:
            same_slot = first.unit == second.unit and (first.unit or first.before == second.before)
            if same_slot and first.is_most == second.is_most and first.value not in theirs and second.value not in ours:
                return Difference(first.written, second.written, (first, second))
    return None


def _antonyms(one: Claim, other: Claim) -> Difference | None:
    if one.denied or other.denied:
        return None
    if not (one.subject ^ other.subject) <= SENSE_TERMS:
        return None
    for pair in _ANTONYMS:
        for left, right in (pair, pair[::-1]):
            first, second = left.search(one.text), right.search(other.text)
            if first and second and list(terms(left.sub("", one.text))) == list(terms(right.sub("", other.text))):
                return Difference(first[0], second[0])
    return None


def agrees(a: str, b: str) -> bool:
    """Whether two texts with much the same terms also have the same sense: no number, code or negation differs."""
    one, other = claim(a), claim(b)
    ours, theirs = ({quantity.value for quantity in side.quantities} for side in (one, other))
    if ours - theirs and theirs - ours:
        return False
    our_code, their_code = set(_CODE.findall(a)), set(_CODE.findall(b))
    if _antonyms(one, other) or (our_code and their_code and our_code.isdisjoint(their_code)):
        return False
    return not any(
        (negative.subject - negative.affirmed) & (positive.affirmed - positive.governed)
        and not any(governed & positive.governed for _, governed in negative.denied)
        for negative, positive in ((one, other), (other, one))
    )
