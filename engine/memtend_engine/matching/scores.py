"""How alike two texts are. Each score suits one size of text, and no other module computes one."""

from collections.abc import Callable, Sequence
from math import fsum, hypot, log, sqrt

_LONGEST = 600


def shared_share(a: frozenset[str], b: frozenset[str]) -> float:
    """For two short statements: from 0 to 1, how many of their terms both have."""
    return 2 * len(a & b) / (len(a) + len(b)) if a and b else 0


class Vector:
    """Weighted terms. `lone` is the weight of those that no other text has, which can never match."""

    __slots__ = ("length", "weights")

    def __init__(self, weights: dict[str, float], lone: float = 0) -> None:
        self.weights = weights
        self.length = hypot(lone, *weights.values()) or 1

    def cosine(self, other: "Vector") -> float:
        ours, theirs = self.weights, other.weights
        return fsum([ours[term] * theirs[term] for term in ours.keys() & theirs.keys()]) / self.length / other.length

    def strongest_shared(self, other: "Vector", most: int) -> list[str]:
        shared = self.weights.keys() & other.weights.keys()
        strengths = [-self.weights[term] * other.weights[term] for term in shared]
        return [term for _, term in sorted(zip(strengths, shared, strict=True))[:most]]


def rarity(users: int, total: int) -> float:
    """How much a term tells, if `users` of `total` files have it."""
    # The added 20 keeps a store of three files on the same scale as one of three hundred.
    return log((total + 20) / (users + 1))


def likeness(weigh: Callable[[str], float], a: frozenset[str], b: frozenset[str]) -> int:
    """For a statement against a store: from 0 to 100, the terms in common, each by its weight."""
    common = a & b
    if len(common) < min(2, len(a)) or not common:
        return 0
    both, first, second = (sum(map(weigh, side)) for side in (common, a, b))
    return round(100 * both / sqrt(first * second))


def spelling_score(a: str, b: str) -> int:
    """For names and rewordings: from 0 to 100, letter by letter, whatever the order of the words."""
    from rapidfuzz.fuzz import token_sort_ratio
    from rapidfuzz.utils import default_process

    return round(token_sort_ratio(a[:_LONGEST], b[:_LONGEST], processor=default_process))


def closest_spelling(text: str, among: Sequence[str], least: int) -> int | None:
    """The position of the best `spelling_score`, if it reaches `least`. The texts are in lower case."""
    from rapidfuzz import fuzz, process

    best = process.extractOne(text, among, scorer=fuzz.token_sort_ratio, score_cutoff=least)
    return best[2] if best else None


def in_series(name: str, other: str) -> bool:
    """`sprint-4` is no slip for `sprint-5`, nor `plan-a` for `plan-b`."""
    differing = set(name.split("-")) ^ set(other.split("-"))
    if list(filter(str.isdigit, name)) != list(filter(str.isdigit, other)):
        return True
    return all(len(word) <= 2 or any(map(str.isdigit, word)) for word in differing)
