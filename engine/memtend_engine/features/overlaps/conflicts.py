"""Places that disagree, gathered by subject."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.features.overlaps.clashes import Clash, are_labels, find_clashes, standing_of
from memtend_engine.matching.numbers import Quantity
from memtend_engine.matching.opposites import claim
from memtend_engine.matching.passages import are_read_apart, holds_entries
from memtend_engine.matching.scope import Scope
from memtend_engine.matching.statements import Statement
from memtend_engine.matching.subjects import subject_of
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Role, Snapshot
from memtend_engine.store.age import changed_at
from memtend_engine.store.precedence import precedence
from memtend_engine.text.words import listed, shorten

_LONGEST_EXCERPT = 64
_ASIDE = lazy_pattern(r"[;:,] | [—–-] | ?[()] ?")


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
    scope: Scope = Scope.SAME
    """Of the two places that are most surely about one case."""
    is_all_in_scope: bool = True
    """Whether every place is surely about that case."""

    @property
    def is_sure(self) -> bool:
        return self.scope >= Scope.ONE_TOPIC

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

    def against(self, winner: Stance) -> list[Stance]:
        return [stance for stance in self.stances if stance.side != winner.side]


@remembered
def conflicts(snapshot: Snapshot) -> list[Conflict]:
    scopes = {clash: scope for clash in find_clashes(snapshot) if (scope := standing_of(snapshot, clash))}
    found = []
    for group in _joined(_by_subject(list(scopes))):
        least, most = (pick(map(scopes.__getitem__, group)) for pick in (min, max))
        conflict = _conflict(snapshot, group)._replace(scope=most, is_all_in_scope=least is Scope.SAME)
        if not _is_enumeration(conflict):
            found.append(conflict)
    return sorted(found, key=lambda conflict: (not conflict.is_sure, -len(conflict.stances), conflict.stances[0][0]))


@remembered
def by_words_alone(snapshot: Snapshot) -> list[Conflict]:
    """The conflicts as the first release gathered them, without scopes. Its dismissals are tied to these."""

    def was_counted(clash: Clash) -> bool:
        one, other, numbers = clash
        a, b = snapshot.documents[one.about], snapshot.documents[other.about]
        if one.path != other.path or a is not b:
            return not are_read_apart(a, b)
        if numbers and (are_labels(*numbers) or (a.role is Role.INSTRUCTIONS and not numbers[0].is_most)):
            return False
        return (holds_entries(a) or a.role is Role.INSTRUCTIONS) and one.heading == other.heading

    return [_conflict(snapshot, group) for group in _by_subject(list(filter(was_counted, find_clashes(snapshot))))]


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


def _joined(groups: list[list[Clash]]) -> Iterator[list[Clash]]:
    """Two files that disagree in their descriptions, and again in their text, have one disagreement."""
    between: dict[object, list[tuple[frozenset[str], list[Clash]]]] = {}
    for group in groups:
        said = {statement for clash in group for statement in clash[:2]}
        files = frozenset(statement.about for statement in said)
        values = frozenset(number.value for clash in group for number in clash.numbers or ())
        subject = frozenset.intersection(*(claim(statement.text).subject for statement in said))
        earlier = between.setdefault((files, values), [])
        alike = (g for theirs, g in earlier if len(subject & theirs) > max(1, min(len(subject), len(theirs)) * 0.6))
        if len(files) == 2 and (home := next(alike, None)):
            home += group
        else:
            earlier.append((subject, group))
    return (group for earlier in between.values() for _, group in earlier)


def _conflict(snapshot: Snapshot, clashes: list[Clash]) -> Conflict:
    numbers = {s: c.numbers[n] if c.numbers else None for c in clashes for n, s in enumerate((c.one, c.other))}

    def order(statement: Statement) -> tuple[object, ...]:
        document = snapshot.documents[statement.path]
        return precedence(snapshot, document), -changed_at(snapshot, document), statement

    ordered = sorted(numbers, key=order)
    first = ordered[0]
    allies = _allies(first, clashes)
    stances = tuple(
        Stance(s, number.value if (number := numbers[s]) else "for" if s in allies else "against", number)
        for s in ordered
    )
    conflict = Conflict(subject_of([s.text for s in ordered], numbers[first]), "", stances)
    return conflict._replace(reason=_who_says_what(snapshot, conflict.sides))


def _allies(first: Statement, clashes: list[Clash]) -> set[Statement]:
    """`first`, and the statements on its side."""
    pairs = [pair for one, other, _ in clashes for pair in ((one, other), (other, one))]
    rivals = {other for one, other in pairs if one == first}
    is_between_two = len({one.about for one, _ in pairs}) == 2
    return {
        one
        for one, other in pairs
        if one not in rivals and (other in rivals or (is_between_two and one.about == first.about != other.about))
    }


def _who_says_what(snapshot: Snapshot, sides: list[Stance]) -> str:
    labels = [snapshot.documents[side.statement.path].label for side in sides]
    is_one_file = len({side.statement.path for side in sides}) == 1
    said = []
    for label, side in zip(labels, sides, strict=True):
        place = f"{label}:{side.statement.line}" if labels.count(label) > 1 else label
        said.append(f"{f'line {side.statement.line}' if is_one_file else place} says “{_excerpt(side)}”")
    return f"{said[0]}, but {listed(said[1:], 2)}"


def _excerpt(stance: Stance) -> str:
    """A long sentence is cut down to the part that has the number in dispute."""
    text = stance.statement.text.replace("**", "").rstrip(".")
    if len(text) > _LONGEST_EXCERPT and stance.number:
        number = re.compile(rf"(?i)(?<![\d.]){re.escape(stance.number.written)}(?!\d)")
        part = next(filter(number.search, _ASIDE.split(text)), "")
        text = part if len(part.split()) > 2 else text
        if (found := number.search(text)) and found.end() > _LONGEST_EXCERPT - 16:
            text = "…" + text[found.start() - _LONGEST_EXCERPT // 2 :].partition(" ")[2]
    return shorten(text, _LONGEST_EXCERPT)


@remembered
def _sides_taken(snapshot: Snapshot) -> dict[str, dict[int, set[str]]]:
    """For each file, its sides in each conflict, by the conflict's position."""
    taken: dict[str, dict[int, set[str]]] = {}
    for n, conflict in enumerate(conflicts(snapshot)):
        for statement, side, _ in conflict.stances:
            taken.setdefault(statement.about, {}).setdefault(n, set()).add(side)
    return taken


def dispute_between(snapshot: Snapshot, one: str, other: str) -> Conflict | None:
    """The foremost conflict in which two files stand on different sides."""
    ours, theirs = (_sides_taken(snapshot).get(path, {}) for path in (one, other))
    return next((conflicts(snapshot)[n] for n in ours if n in theirs and len(ours[n] | theirs[n]) > 1), None)
