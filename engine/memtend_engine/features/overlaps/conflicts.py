"""Places that differ in one number or one negation, gathered by subject."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from typing import NamedTuple, TypeVar

from memtend_engine.matching.candidates import subject_checksum, words_of
from memtend_engine.matching.numbers import MEASURES, Quantity, is_setting, quantities_in
from memtend_engine.matching.opposites import LIMIT_WORDS, claim, opposes, plain, subject_of
from memtend_engine.matching.passages import (
    Passage,
    holds_entries,
    hook_statement,
    statements,
)
from memtend_engine.matching.scope import Scope, have_own_subjects, scope_of
from memtend_engine.matching.scores import shared_share
from memtend_engine.memo import kept, kept_with_text, lazy_pattern, remembered
from memtend_engine.model import KNOWLEDGE, Document, Role, Snapshot
from memtend_engine.reading.status import dated_lines, is_claim, is_live
from memtend_engine.store.age import changed_at
from memtend_engine.store.precedence import precedence
from memtend_engine.text.terms import terms
from memtend_engine.text.words import listed, shorten

# One pattern for each opening, since a search for a fixed word is many times quicker than one for a choice.
_LIMITS = [
    lazy_pattern(rf"{cue}[:*~ ]{{1,5}}\d")
    for cue in ("max(?:imum)?(?: of)?", "at most", "up to", "more than", "capped at", "limit(?:ed to| of)")
]
_LIMIT_CUES = ("max", "at most", "up to", "no more than", "capped", "limit")
_CLAUSES = lazy_pattern(r"[;()—–+]|[,.] ")
_MOST_RIVALS = 40
T = TypeVar("T")


class Clash(NamedTuple):
    """`numbers` are the two values as written, when that is how they differ."""

    one: Passage
    other: Passage
    numbers: tuple[Quantity, Quantity] | None = None


def _speaking(snapshot: Snapshot) -> list[Document]:
    return [d for d in snapshot.with_role(*sorted(KNOWLEDGE), Role.INSTRUCTIONS, Role.INDEX) if is_live(snapshot, d)]


@remembered
def _clashes(snapshot: Snapshot) -> list[Clash]:
    """By their words alone. `_standing_of` says which of them matter."""
    documents = _speaking(snapshot)
    return [*_in_sentences(snapshot, documents), *_in_limits(snapshot, documents)]


def _standing_of(snapshot: Snapshot, clash: Clash) -> Scope:
    """How far the two statements are about one case. APART if both can hold."""
    one, other, numbers = clash
    if one.about == other.about and one.path != other.path:
        # An index line's figure against its own file is the rule hook-outdated.
        return Scope.APART if numbers else Scope.SAME
    for path, line, text, *_ in (one, other):
        document = snapshot.documents[path]
        if not is_claim(snapshot, document, line) or line in dated_lines(document) or text.rstrip("*").endswith(":"):
            return Scope.APART
    if numbers and (not _are_settings(clash, numbers) or have_own_subjects(snapshot, one, other)):
        return Scope.APART
    if one.path == other.path:
        # In one running text, the story around a sentence tells its cases apart.
        is_a_list = holds_entries(document) or document.role is Role.INSTRUCTIONS
        # Side by side in one list, "aisle 1" and "aisle 2" name two things.
        are_labels = numbers and not numbers[0].is_most and numbers[0].unit not in MEASURES - {""}
        if not is_a_list or one.line == other.line or are_labels:
            return Scope.APART
    return scope_of(snapshot, one, other)


def _are_settings(clash: Clash, numbers: tuple[Quantity, Quantity]) -> bool:
    pairs = zip(numbers, (clash.one, clash.other), strict=True)
    return any(number.is_most for number in numbers) or all(is_setting(n, plain(s.text)) for n, s in pairs)


def _rivals(found: Sequence[T]) -> Iterator[tuple[T, T]]:
    """Each with a few before it, which is enough to tie it to its conflict."""
    return ((other, one) for n, one in enumerate(found) for other in found[max(0, n - _MOST_RIVALS) : n])


@kept_with_text
def _hook_subject(_: Document, hook: str) -> int:
    return subject_checksum(terms(hook))


def _in_sentences(snapshot: Snapshot, documents: list[Document]) -> Iterator[Clash]:
    """Sentences are sorted by the terms that are known already, so that only a file with a suspect is parsed."""
    hooks = {d: hook.text if (hook := hook_statement(snapshot, d)) else "" for d in documents}
    subjects = {d: (*words_of(d).subjects, _hook_subject(d, hooks[d])) for d in documents}
    uses = Counter(chain.from_iterable(subjects.values()))
    places: dict[int, list[tuple[Document, str]]] = {key: [] for key, count in uses.items() if key and count > 1}
    for document, keys in subjects.items():
        if not places.keys().isdisjoint(keys):
            lines = filter(None, words_of(document).rough_text.split("\n"))
            for key, text in zip(keys, (*lines, hooks[document]), strict=True):
                if key in places:
                    places[key].append((document, text))
    for key, alike in places.items():
        texts = list(dict.fromkeys(text for _, text in alike))
        if any(opposes(*pair) for pair in _rivals(texts)):
            said = (s for d in dict.fromkeys(d for d, _ in alike) for s in statements(snapshot, d))
            for one, other in _rivals(sorted(s for s in said if subject_checksum(terms(s.text)) == key)):
                if difference := opposes(one.text, other.text):
                    yield Clash(one, other, difference.numbers)


@kept
def _states_a_limit(document: Document) -> bool:
    return _has_limit(document.text.lower())


def _has_limit(text: str) -> bool:
    return any(limit.search(text) for limit in _LIMITS) and any(map(text.__contains__, _LIMIT_CUES))


def _limits(statement: Passage) -> Iterator[tuple[Quantity, frozenset[str]]]:
    """Each upper limit on a count of things, with the other terms of its clause."""
    if _has_limit(text := plain(statement.text)):
        for clause in _CLAUSES.split(text):
            for limit in quantities_in(clause):
                if limit.is_most and limit.unit not in MEASURES:
                    yield limit, frozenset(terms(clause)) - LIMIT_WORDS - {limit.unit, limit.value}


def _in_limits(snapshot: Snapshot, documents: list[Document]) -> Iterator[Clash]:
    """ "Max 4 devs as teammates" and "spawn up to 8 dev teammates" share few words, but limit one thing."""
    by_unit: dict[str, list[tuple[Passage, Quantity, frozenset[str]]]] = {}
    for document in filter(_states_a_limit, documents):
        limits = [(s, limit, context) for s in statements(snapshot, document) for limit, context in _limits(s)]
        for place in limits:
            by_unit.setdefault(place[1].unit, []).append(place)
    for found in by_unit.values():
        rivals = [(x, y) for y, x in _rivals(found) if x[1].value != y[1].value and x[0].about != y[0].about]
        at_odds = {(x[0].about, y[0].about) for x, y in rivals if x[2] and y[2] and (x[2] <= y[2] or y[2] <= x[2])}
        for x, y in rivals:
            # Once two files are at odds, each of their wordings of the limit needs the same mending.
            if (x[0].about, y[0].about) in at_odds:
                yield Clash(x[0], y[0], (x[1], y[1]))


_LONGEST_EXCERPT = 64
_MOST_FORMER_PLACES = 10
_ASIDE = lazy_pattern(r"[;:,] | [—–-] | ?[()] ?")


class Stance(NamedTuple):
    """A statement in a conflict. Those with the same `side` agree."""

    statement: Passage
    side: str
    number: Quantity | None


class Conflict(NamedTuple):
    """The stances are in order of precedence, and then newest first."""

    subject: str
    reason: str
    stances: tuple[Stance, ...]
    is_all_in_scope: bool = True
    """Whether no heading stands over one place alone."""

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
    scopes = {clash: scope for clash in _clashes(snapshot) if (scope := _standing_of(snapshot, clash))}
    found = []
    for group in _by_subject(list(scopes)):
        least, most = (pick(map(scopes.__getitem__, group)) for pick in (min, max))
        if most >= Scope.ONE_TOPIC:
            found.append(_conflict(snapshot, group)._replace(is_all_in_scope=least is Scope.SAME))
    return sorted(found, key=lambda conflict: (-len(conflict.stances), conflict.stances[0][0]))


def with_more_places(snapshot: Snapshot, conflict: Conflict) -> Iterator[list[Passage]]:
    """Its places, with each choice of those that resemble them.

    Earlier releases counted looser likenesses as places of a conflict, and a dismissal is tied to the text of them all.
    """
    own = [stance.statement for stance in conflict.stances]
    subject = min((claim(place.text).subject for place in own), key=len)
    clashing = {place for clash in _clashes(snapshot) if clash.one in own or clash.other in own for place in clash[:2]}
    files = (d for d in _speaking(snapshot) if 2 * len(subject.intersection(words_of(d).distinct)) >= len(subject))
    others = {place for document in files for place in statements(snapshot, document)}.union(clashing).difference(own)

    def distance(place: Passage) -> tuple[bool, float, Passage]:
        return place not in clashing, -shared_share(subject, claim(place.text).subject), place

    nearest = sorted(others, key=distance)[:_MOST_FORMER_PLACES]
    return ([*own, *more] for count in range(len(nearest) + 1) for more in combinations(nearest, count))


def _by_subject(clashes: list[Clash]) -> list[list[Clash]]:
    """Clashes that share a statement, and the number in it, are one subject."""
    groups: dict[tuple[Passage, str | None], list[Clash]] = {}

    def keys(clash: Clash) -> list[tuple[Passage, str | None]]:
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

    def order(statement: Passage) -> tuple[object, ...]:
        document = snapshot.documents[statement.path]
        return precedence(snapshot, document), -changed_at(snapshot, document), statement

    ordered = sorted(numbers, key=order)
    stances = tuple(
        Stance(s, number.value if (number := numbers[s]) else " ".join(sorted(claim(s.text).denied)), number)
        for s in ordered
    )
    conflict = Conflict(subject_of([s.text for s in ordered], stances[0].number), "", stances)
    return conflict._replace(reason=_who_says_what(snapshot, conflict.sides))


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
