"""Which texts are worth comparing: those that share terms, found without trying every pair."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain

_SMALL = 400
_EARLIER_USERS = 24
_CANDIDATES = 12


class TermIndex:
    """Texts by their terms, numbered as they are added. Each term remembers only its latest `most_users`."""

    def __init__(self, most_users: int) -> None:
        self._users: defaultdict[Hashable, list[int]] = defaultdict(list)
        self._most_users = most_users
        self._size = 0

    def add(self, terms: Iterable[Hashable]) -> None:
        n, most = self._size, self._most_users
        self._size += 1
        for users in map(self._users.__getitem__, terms):
            users.append(n)
            if len(users) > most:
                del users[0]

    def near(self, terms: Iterable[Hashable], fewest: float) -> list[int]:
        """The texts that have at least `fewest` of the terms, those with the most first."""
        met = list(chain.from_iterable(filter(None, map(self._users.get, terms))))
        if len(met) - len(set(met)) < fewest - 1:
            return []
        return [n for _, n in sorted([(-count, n) for n, count in Counter(met).items() if count >= fewest])]


def candidates(ranked: Iterable[Sequence[Hashable]], total: int) -> Iterator[tuple[int, int]]:
    """Positions of the pairs worth scoring, earlier first, from each text's terms with the most telling first."""
    # A small store can afford to look at faint likenesses too.
    width, fewest = (60, 2) if total <= _SMALL else (20, 4)
    index = TermIndex(_EARLIER_USERS)
    for n, terms in enumerate(ranked):
        telling = terms[:width]
        for earlier in index.near(telling, min(fewest, len(terms)))[:_CANDIDATES]:
            yield earlier, n
        index.add(telling)
