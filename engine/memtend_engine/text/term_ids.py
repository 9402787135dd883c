"""Terms as small integers, so that a table over a whole vocabulary is a list and not a dictionary.

An id holds for the life of this process only, and its size means nothing: never store one or sort by it.
"""

from collections.abc import Iterable
from threading import Lock

from memtend_engine.text.terms import MOST_CACHED, terms_of_token, token_lines, tokens

TermId = int

_terms: list[str] = []
_ids: dict[str, TermId] = {}
_of_token: dict[bytes, tuple[TermId, ...]] = {}
_adding = Lock()


def id_of(term: str) -> TermId:
    if term not in _ids:
        with _adding:
            if term not in _ids:
                _terms.append(term)
                _ids[term] = len(_terms) - 1
    return _ids[term]


def spelt(ids: Iterable[TermId]) -> list[str]:
    return [_terms[n] for n in ids]


def ids_given() -> int:
    """The length of a list that has a place for every id so far."""
    return len(_terms)


def _learn(token: bytes) -> tuple[TermId, ...]:
    if len(_of_token) > MOST_CACHED:
        _of_token.clear()
    found = _of_token[token] = tuple(map(id_of, terms_of_token(token)))
    return found


def _of_tokens(written: list[bytes]) -> tuple[TermId, ...]:
    found: list[TermId] = []
    for token in written:
        try:
            found += _of_token[token]
        except KeyError:
            found += _learn(token)
    return tuple(found)


def term_ids(text: str) -> tuple[TermId, ...]:
    """The ids of `terms(text)`."""
    return _of_tokens(tokens(text))


def terms_by_line(text: str) -> list[tuple[TermId, ...]]:
    """Empty lines are passed over."""
    return [_of_tokens(line) for line in token_lines(text)]
