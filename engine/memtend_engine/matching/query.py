"""What was typed into a search: words, and filters such as `type:project`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, relative
from memtend_engine.store.customs import is_put_away
from memtend_engine.text.terms import terms

_FILTER = lazy_pattern(r"(?<!\S)(-?)(type|is|in):(\S*)", re.IGNORECASE)
_SHORTEST_QUESTION = 3


def _is_in(document: Document, folder: str) -> bool:
    return (
        folder in f"{document.store.label}/{relative(document.path, document.store.path)}".casefold().rpartition("/")[0]
    )


# A value may be only begun, since the list follows each keystroke.
_TESTS: dict[str, Callable[[Document, str], bool]] = {
    "type": lambda document, value: (document.type or document.role).startswith(value),
    "is": lambda document, value: "archived".startswith(value) and is_put_away(document),
    "in": _is_in,
}


class _Filter(NamedTuple):
    name: str
    values: tuple[str, ...]
    is_wanted: bool


class Query(NamedTuple):
    words: str
    filters: tuple[_Filter, ...]

    def admits(self, document: Document) -> bool:
        for name, values, is_wanted in self.filters:
            if any(_TESTS[name](document, value) for value in values) != is_wanted:
                return False
        return True

    @property
    def is_question(self) -> bool:
        """A sentence, of which an answer need not have every word."""
        words = self.words.split()
        has_filler = any(word.isalpha() and not any(terms(word)) for word in words)
        return self.words.endswith(("?", "\uff1f")) or (len(words) >= _SHORTEST_QUESTION and has_filler)


def parse_query(typed: str) -> Query:
    """`-` before a filter turns it round, and a comma gives it several values."""
    filters = (
        _Filter(name.lower(), tuple(filter(None, values.casefold().split(","))), not sign)
        for sign, name, values in _FILTER.findall(typed)
    )
    return Query(" ".join(_FILTER.sub("", typed).split()), tuple(f for f in filters if f.values))
