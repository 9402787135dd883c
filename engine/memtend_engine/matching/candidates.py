"""Each text's nearest others, found through its most telling terms and not by comparing all pairs."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import hypot

from memtend_engine.text.term_ids import TermId, spelt

_SMALL = 400
_EARLIER_USERS = 24
_CANDIDATES = 12


class Vector:
    """Weighted terms. `lone` is the weight of those that no other text has, which can never match."""

    __slots__ = ("length", "weights")

    def __init__(self, weights: dict[TermId, float], lone: float = 0) -> None:
        self.weights = weights
        self.length = hypot(lone, *weights.values()) or 1

    def cosine(self, other: "Vector") -> float:
        ours, theirs = self.weights, other.weights
        return sum([ours[term] * theirs[term] for term in ours.keys() & theirs.keys()]) / self.length / other.length

    def strongest_shared(self, other: "Vector", most: int) -> list[str]:
        shared = self.weights.keys() & other.weights.keys()
        strengths = [-self.weights[term] * other.weights[term] for term in shared]
        return [term for _, term in sorted(zip(strengths, spelt(shared), strict=True))[:most]]


def candidates(ranked: Iterable[Sequence[Hashable]], total: int) -> Iterator[tuple[int, int]]:
    """Positions of the pairs worth scoring, earlier first, from each text's terms with the most telling first.

    The work for each text is bounded.
    """
    # A small store can afford to look at faint likenesses too.
    width, fewest = (60, 2) if total <= _SMALL else (20, 4)
    users: defaultdict[Hashable, list[int]] = defaultdict(list)
    for n, terms in enumerate(ranked):
        met: list[int] = []
        for found in map(users.__getitem__, terms[:width]):
            met += found
            found.append(n)
            if len(found) > _EARLIER_USERS:
                del found[0]
        needed = min(fewest, len(terms))
        if met and max((shared := Counter(met)).values()) >= needed:
            close = [(-count, earlier) for earlier, count in shared.items() if count >= needed]
            for _, earlier in sorted(close)[:_CANDIDATES]:
                yield earlier, n
