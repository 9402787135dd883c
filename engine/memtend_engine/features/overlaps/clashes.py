"""Pairs of statements that disagree: in their sentences, or on a limit."""

from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.features.overlaps.conflict_suspects import suspects
from memtend_engine.matching.numbers import MEASURES, Quantity, is_setting, quantities_in
from memtend_engine.matching.opposites import LIGHT_TERMS, claim, opposes, plain
from memtend_engine.matching.passages import holds_entries
from memtend_engine.matching.scope import Scope, have_own_subjects, scope_of
from memtend_engine.matching.statements import Statement, hook_statement, is_standing, statements
from memtend_engine.matching.subjects import LIMIT_WORDS
from memtend_engine.memo import kept, lazy_pattern, remembered
from memtend_engine.model import KNOWLEDGE, Document, Role, Snapshot
from memtend_engine.reading.records import dated_lines
from memtend_engine.reading.reports import reported_lines
from memtend_engine.reading.status import is_live
from memtend_engine.text.terms import terms

# One pattern for each opening, since a search for a fixed word is many times quicker than one for a choice.
_LIMITS = [
    lazy_pattern(rf"{cue}[:*~ ]{{1,5}}\d")
    for cue in ("max(?:imum)?(?: of)?", "at most", "up to", "more than", "capped at", "limit(?:ed to| of)")
]
_LIMIT_CUES = ("max", "at most", "up to", "no more than", "capped", "limit")
_CLAUSES = lazy_pattern(r"[;()—–+]|[,.] ")
_OF_ANY_LIMIT = LIMIT_WORDS | LIGHT_TERMS | MEASURES | frozenset(terms("under below within stay less fewer"))
_MOST_RIVALS = 40


class Clash(NamedTuple):
    """`numbers` are the two values as written, when that is how they differ."""

    one: Statement
    other: Statement
    numbers: tuple[Quantity, Quantity] | None = None


@remembered
def find_clashes(snapshot: Snapshot) -> list[Clash]:
    """By their words alone. `standing_of` says which of them matter."""
    files = snapshot.with_role(*sorted(KNOWLEDGE), Role.INSTRUCTIONS, Role.INDEX)
    documents = [d for d in files if is_live(snapshot, d)]
    return [*_in_sentences(snapshot, documents), *clashing_limits(snapshot, documents)]


def are_labels(one: Quantity, other: Quantity) -> bool:
    """Side by side in one list, "aisle 1" and "aisle 2" name two things."""
    if one.is_most or not (one.value + other.value).isdecimal() or len(one.value + other.value) > 12:
        return False
    values = int(one.value), int(other.value)
    return one.unit not in MEASURES - {""} and (abs(values[0] - values[1]) == 1 or (not one.unit and max(values) < 10))


def standing_of(snapshot: Snapshot, clash: Clash) -> Scope:
    """How far the two statements are about one case. APART if both can hold."""
    one, other, numbers = clash
    if one.about == other.about and one.path != other.path:
        # An index line's figure against its own file is the rule hook-outdated.
        return Scope.SAME if not numbers and claim(one.text).subject == claim(other.text).subject else Scope.APART
    if any(s.line in reported_lines(snapshot.documents[s.path]) for s in (one, other)):
        return Scope.APART
    if numbers and not _are_settings(clash, numbers):
        return Scope.APART
    scope = scope_of(snapshot, one, other)
    # "Keep under 80 lines" does not say what to keep so. Its heading does.
    if numbers and scope is Scope.OTHER_TOPICS and claim(one.text).subject & claim(other.text).subject <= _OF_ANY_LIMIT:
        return Scope.APART
    if one.path == other.path:
        if one.line == other.line or scope is Scope.OTHER_TOPICS or (numbers and are_labels(*numbers)):
            return Scope.APART
        document = snapshot.documents[one.path]
        # In one running text, the story around a sentence tells its cases apart.
        if not holds_entries(document) and document.role is not Role.INSTRUCTIONS:
            return Scope.APART
    if numbers and have_own_subjects(snapshot, one, other):
        scope = min(scope, Scope.OTHER_TOPICS)
    if any(s.line in dated_lines(snapshot.documents[s.path]) for s in (one, other)):
        return min(scope, Scope.NARROWER)
    return scope


def _are_settings(clash: Clash, numbers: tuple[Quantity, Quantity]) -> bool:
    pairs = zip(numbers, (clash.one, clash.other), strict=True)
    return any(number.is_most for number in numbers) or all(is_setting(n, plain(s.text)) for n, s in pairs)


def _in_sentences(snapshot: Snapshot, documents: list[Document]) -> Iterator[Clash]:
    for one, other in suspects(snapshot, documents):
        if difference := opposes(one.text, other.text):
            yield Clash(one, other, difference.numbers)


@kept
def _states_a_limit(document: Document) -> bool:
    return _has_limit(document.text.lower())


def _has_limit(text: str) -> bool:
    return any(limit.search(text) for limit in _LIMITS) and any(map(text.__contains__, _LIMIT_CUES))


def _limits(statement: Statement) -> Iterator[tuple[Quantity, frozenset[str]]]:
    """Each upper limit on a count of things, with the other terms of its clause."""
    if _has_limit(text := plain(statement.text)):
        for clause in _CLAUSES.split(text):
            for limit in quantities_in(clause):
                if limit.is_most and limit.unit not in MEASURES:
                    yield limit, frozenset(terms(clause)) - LIMIT_WORDS - {limit.unit, limit.value}


def clashing_limits(snapshot: Snapshot, documents: list[Document]) -> Iterator[Clash]:
    """ "Max 4 devs as teammates" and "spawn up to 8 dev teammates" share few words, but limit one thing."""
    by_unit: dict[str, list[tuple[Statement, Quantity, frozenset[str]]]] = {}
    for document in filter(_states_a_limit, documents):
        limits = [(s, limit, context) for s in statements(snapshot, document) for limit, context in _limits(s)]
        # A hook abbreviates its file's limit: "Team: 4 devs".
        if limits and (hook := hook_statement(snapshot, document)) and limits[-1][0] != hook and is_standing(hook.text):
            stated = {(limit.value, limit.unit) for _, limit, _ in limits}
            limits += [(hook, q, frozenset()) for q in quantities_in(plain(hook.text)) if (q.value, q.unit) in stated]
        for place in limits:
            by_unit.setdefault(place[1].unit, []).append(place)
    for found in by_unit.values():
        rivals = [
            (one, other)
            for n, one in enumerate(found)
            for other in found[max(0, n - _MOST_RIVALS) : n]
            if one[1].value != other[1].value and one[0].about != other[0].about
        ]
        at_odds = {(x[0].about, y[0].about) for x, y in rivals if x[2] and y[2] and (x[2] <= y[2] or y[2] <= x[2])}
        for x, y in rivals:
            # Once two files are at odds, each of their wordings of the limit needs the same mending.
            if (x[0].about, y[0].about) in at_odds:
                yield Clash(x[0], y[0], (x[1], y[1]))
