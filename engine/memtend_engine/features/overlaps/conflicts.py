"""Places that disagree, gathered by subject."""

from itertools import combinations
from typing import NamedTuple

from memtend_engine.features.overlaps.clashes import LIMIT_WORDS, Clash, find_clashes
from memtend_engine.matching.numbers import Quantity
from memtend_engine.matching.opposites import claim, opposes, plain
from memtend_engine.matching.statements import Statement
from memtend_engine.memo import remembered
from memtend_engine.model import Snapshot
from memtend_engine.store.age import changed_at
from memtend_engine.store.precedence import precedence
from memtend_engine.text.terms import terms, word_for
from memtend_engine.text.words import listed

_LONGEST_SUBJECT = 10


class Stance(NamedTuple):
    """A statement in a conflict. Those with the same `side` agree."""

    statement: Statement
    side: str
    number: Quantity | None


class Conflict(NamedTuple):
    """The stances are in order of precedence, and then newest first."""

    subject: str
    reason: str
    stances: tuple[Stance, ...]

    @property
    def paths(self) -> set[str]:
        return {stance.statement.about for stance in self.stances}

    @property
    def sides(self) -> list[Stance]:
        """The foremost stance of each side."""
        first: dict[str, Stance] = {}
        for stance in self.stances:
            first.setdefault(stance.side, stance)
        return list(first.values())


@remembered
def conflicts(snapshot: Snapshot) -> list[Conflict]:
    found = [_conflict(snapshot, group) for group in _by_subject(find_clashes(snapshot))]
    found = [conflict for conflict in found if not _is_enumeration(conflict)]
    return sorted(found, key=lambda conflict: (-len(conflict.stances), conflict.stances[0].statement))


def _is_enumeration(conflict: Conflict) -> bool:
    """Three values in one file are labels in a list, as in "aisle 1", "aisle 2", "aisle 3"."""
    return len(conflict.paths) == 1 and len(conflict.sides) > 2


def _by_subject(clashes: list[Clash]) -> list[list[Clash]]:
    """Clashes that share a statement, and the number in it, are one subject."""
    groups: dict[tuple[Statement, str | None], list[Clash]] = {}

    def keys(clash: Clash) -> list[tuple[Statement, str | None]]:
        return [(side, clash.numbers[0].unit if clash.numbers else None) for side in (clash.one, clash.other)]

    for clash in clashes:
        smaller, larger = sorted((groups.setdefault(key, []) for key in keys(clash)), key=len)
        if smaller is not larger:
            larger += smaller
        larger.append(clash)
        for moved in (clash, *(smaller if smaller is not larger else ())):
            groups.update(dict.fromkeys(keys(moved), larger))
    return list({id(group): group for group in groups.values()}.values())


def _conflict(snapshot: Snapshot, clashes: list[Clash]) -> Conflict:
    numbers = {s: c.numbers[n] if c.numbers else None for c in clashes for n, s in enumerate((c.one, c.other))}

    def order(statement: Statement) -> tuple[object, ...]:
        document = snapshot.documents[statement.path]
        return precedence(snapshot, document), -changed_at(snapshot, document), statement

    ordered = sorted(numbers, key=order)
    first = ordered[0]
    stances = [
        Stance(s, number.value, number) if (number := numbers[s]) else Stance(s, _side(first, s, clashes), None)
        for s in ordered
    ]
    if number := numbers[first]:
        reason = _who_says_what(snapshot, stances)
    else:
        reason = next(filter(None, (opposes(first.text, s.text) for s in ordered)), clashes[0].reason)
    return Conflict(_subject(ordered, number), reason, tuple(stances))


def _who_says_what(snapshot: Snapshot, stances: list[Stance]) -> str:
    """Each value, with the foremost file that gives it."""
    said: dict[str, str] = {}
    for statement, side, number in stances:
        if number:
            said.setdefault(side, f"{number.written} in {snapshot.documents[statement.path].label}")
    first, *others = said.values()
    return f"{first}, but {listed(others)}" if others else first


def _side(first: Statement, statement: Statement, clashes: list[Clash]) -> str:
    rivals = {c.other if c.one == first else c.one for c in clashes if first in (c.one, c.other)}
    opposed = {c.other if c.one == statement else c.one for c in clashes if statement in (c.one, c.other)}
    return "for" if opposed & rivals and statement not in rivals else "against"


def _subject(found: list[Statement], number: Quantity | None) -> str:
    """The phrase around the words that every place has, as the shortest puts it; else just those words."""
    common = frozenset.intersection(*(claim(statement.text).subject for statement in found)) - LIMIT_WORDS
    text = min((statement.text for statement in found), key=lambda text: (len(text), text))
    written = plain(text).split()
    shared = [n for n, word in enumerate(written) if not common.isdisjoint(terms(word))]
    if len(shared) > 1 and shared[-1] - shared[0] < _LONGEST_SUBJECT:
        phrase = ("N" if number and word[0].isdigit() else word for word in written[shared[0] : shared[-1] + 1])
        return " ".join(phrase).rstrip(".,;:!")
    words = dict.fromkeys(word_for(term, text) for term in terms(text) if term in common)
    return " ".join(list(words)[:5]).lower() or (number.unit if number else "") or "one subject"


@remembered
def disputed_pairs(snapshot: Snapshot) -> dict[frozenset[str], Conflict]:
    """The pairs of files that stand on different sides of a conflict."""
    pairs: dict[frozenset[str], Conflict] = {}
    for conflict in conflicts(snapshot):
        sides = {(stance.statement.about, stance.side) for stance in conflict.stances}
        for (one, ours), (other, theirs) in combinations(sorted(sides), 2):
            if ours != theirs and one != other:
                pairs.setdefault(frozenset((one, other)), conflict)
    return pairs
