"""A project's files in the order in which an agent meets them, and search over them."""

import re
from collections.abc import Callable, Sequence
from math import log
from typing import NamedTuple

from memtend_engine.memo import lazy, lazy_pattern, remembered
from memtend_engine.model import Document, Snapshot, Store, is_within, relative
from memtend_engine.store.customs import is_put_away
from memtend_engine.store.index_entries import entries
from memtend_engine.text.terms import terms
from memtend_engine.text.words import fold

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


_SATURATION = 1.2
_LENGTH_PULL = 0.75
_FIELD_WEIGHTS = (3.0, 2.0, 1.0)
_MOST_KEPT = 256


class Stems(NamedTuple):
    """A text's terms, each between spaces of its own. Counting in one string needs no index to be built first."""

    spelt: str
    length: int


def stems_of(text: str) -> Stems:
    found = list(terms(text))
    return Stems(f" {'  '.join(found)} ", len(found))


class Relevance:
    """Each of `texts` is a name, a description and a body. They are known by their position."""

    def __init__(self, texts: Sequence[tuple[Stems, Stems, Stems]]) -> None:
        self._count = len(texts)
        self._fields: list[tuple[list[str], list[float]]] = []
        self._known: dict[str, dict[int, float]] = {}
        for n, weight in enumerate(_FIELD_WEIGHTS):
            field = [text[n] for text in texts]
            usual = sum(stems.length for stems in field) / max(1, len(field)) or 1
            worth = [weight / (1 - _LENGTH_PULL + _LENGTH_PULL * stems.length / usual) for stems in field]
            self._fields.append(([stems.spelt for stems in field], worth))

    def of_term(self, term: str, *, is_begun: bool = False) -> dict[int, float]:
        """The score of each text that has it. A term that `is_begun` matches all that start so."""
        needle = f" {term}" if is_begun else f" {term} "
        if (known := self._known.get(needle)) is None:
            if len(self._known) > _MOST_KEPT:
                self._known.clear()
            known = self._known[needle] = self._scored(needle)
        return known

    def _scored(self, needle: str) -> dict[int, float]:
        uses: dict[int, float] = {}
        for texts, worth in self._fields:
            for n, text in enumerate(texts):
                if times := text.count(needle):
                    uses[n] = uses.get(n, 0) + times * worth[n]
        rarity = log(1 + (self._count - len(uses) + 0.5) / (len(uses) + 0.5))
        return {n: rarity * use / (use + _SATURATION) for n, use in uses.items()}


_FUZZY_BELOW = 20
_FUZZY_SCORE = 80
_SHORTEST_FUZZY = 4
_SHORTEST_RANKED = 3
_ARCHIVED_WORTH = 0.7


def in_load_order(snapshot: Snapshot, store: Store) -> list[Document]:
    """Indexed memories as the index lists them, then the rest by path."""
    listed = entries(snapshot)

    def position(document: Document) -> tuple[bool, str, int, str]:
        entry = listed.get(document.path)
        page = entry.index_path if entry and entry.index_path != store.index_path else ""
        return entry is None, page, entry.number if entry else 0, document.path

    return sorted(snapshot.memories(store), key=position)


def in_focus(snapshot: Snapshot, path: str) -> bool:
    return snapshot.project.focus is None or is_within(path, snapshot.project.focus)


def is_outside_project(snapshot: Snapshot) -> bool:
    project = snapshot.project
    return not project.focus and (project.root == project.home or not (project.in_git or snapshot.documents))


def _spaced(text: str) -> str:
    return text.casefold().replace("_", " ").replace("-", " ")


@remembered
def _searchable(document: Document) -> tuple[str, str, str]:
    names = _spaced(document.stem if document.name == document.stem else f"{document.stem} {document.name}")
    return names, f"{names} {_spaced(document.description)}", document.text.casefold()


@remembered
def _stems(document: Document) -> tuple[Stems, Stems, Stems]:
    names = document.stem if fold(document.name) == fold(document.stem) else f"{document.stem} {document.name}"
    return stems_of(re.sub("[-_]", " ", names)), stems_of(document.description), stems_of(document.body)


class Finder:
    """Search over a fixed list, prepared once so that each keystroke is cheap."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        texts = [_searchable(document) for document in documents]
        self._names, self._summaries, self._bodies = ([text[n] for text in texts] for n in range(3))

    @lazy
    def relevance(self) -> Relevance:
        """The slow part of preparing, which a caller may ask for ahead of the first keystroke."""
        return Relevance([_stems(document) for document in self._documents])

    @lazy
    def _archived(self) -> set[int]:
        return {n for n, document in enumerate(self._documents) if is_put_away(document)}

    def find(self, typed: str) -> list[Document]:
        """Best first. Keywords must all be there; a question, or keywords that no file has, may match in part."""
        query = parse_query(typed)
        among: Sequence[int] = range(len(self._documents))
        if query.filters:
            among = [n for n in among if query.admits(self._documents[n])]
        if query.words:
            among = self._answers(query.words, among) if query.is_question else self._matches(query.words, among)
        return [self._documents[n] for n in among]

    def _matches(self, words: str, among: Sequence[int]) -> list[int]:
        """Every word in the name, in the description, in the text, in another form, then near misses."""
        found = self._spelling_out(words.casefold().split(), among)
        scores: dict[int, float] = {}
        in_other_forms: list[int] = []
        if len(words) >= _SHORTEST_RANKED:
            by_term = self._by_term(words)
            scores = self._summed(by_term)
            found = sorted(found, key=lambda n: -scores.get(n, 0))
            if len(found) < _FUZZY_BELOW:
                in_other_forms = [n for n in _best_first(scores, among) if all(n in term for term in by_term)]
        parts = _spaced(words).split()
        described = _having(parts, self._summaries, found)
        ranked = dict.fromkeys([*_having(parts, self._names, described), *described, *found, *in_other_forms])
        if len(ranked) < _FUZZY_BELOW and len(words) >= _SHORTEST_FUZZY:
            admitted = set(among)
            ranked.update(dict.fromkeys(n for n in self._near_misses(_spaced(words)) if n in admitted))
        return sorted(ranked, key=self._archived.__contains__) or _best_first(scores, among)

    def _answers(self, question: str, among: Sequence[int]) -> list[int]:
        """A file that has the very words, such as a quoted error message, comes first."""
        scores = self._summed(self._by_term(question))
        ranked = _best_first(scores, among)
        if not ranked:
            return self._matches(question.rstrip("?\uff1f") or question, among)
        return list(dict.fromkeys([*self._spelling_out([question.casefold()], ranked), *ranked]))

    def _spelling_out(self, words: list[str], among: Sequence[int]) -> Sequence[int]:
        summaries, bodies = self._summaries, self._bodies
        for word in sorted(words, key=len, reverse=True):
            spaced = _spaced(word)
            among = [n for n in among if spaced in summaries[n] or word in bodies[n]]
        return among

    def _by_term(self, words: str) -> list[dict[int, float]]:
        """A term that no file has may be half typed, or a slip."""
        of_term = self.relevance.of_term
        return [
            of_term(term) or of_term(term, is_begun=True) or self._as_meant(term)
            for term in dict.fromkeys(terms(words))
        ]

    @lazy
    def _terms_in_names(self) -> list[str]:
        return sorted({term for document in self._documents for term in _stems(document)[0].spelt.split()})

    def _as_meant(self, slip: str) -> dict[int, float]:
        from rapidfuzz import distance, process

        if len(slip) <= _SHORTEST_FUZZY or not slip.isalpha():
            return {}
        meant = process.extractOne(slip, self._terms_in_names, scorer=distance.OSA.distance, score_cutoff=1)
        return self.relevance.of_term(meant[0]) if meant else {}

    def _summed(self, by_term: list[dict[int, float]]) -> dict[int, float]:
        scores: dict[int, float] = {}
        for term in by_term:
            for n, score in term.items():
                scores[n] = scores.get(n, 0) + score
        for n in self._archived.intersection(scores):
            scores[n] *= _ARCHIVED_WORTH
        return scores

    def _near_misses(self, wanted: str) -> list[int]:
        from rapidfuzz import fuzz, process

        matches = process.extract(
            wanted, self._names, scorer=fuzz.partial_ratio, score_cutoff=_FUZZY_SCORE, limit=_FUZZY_BELOW
        )
        return [n for name, _, n in matches if len(name) >= len(wanted) - 1]


def _best_first(scores: dict[int, float], among: Sequence[int]) -> list[int]:
    return sorted(filter(scores.__contains__, among), key=scores.__getitem__, reverse=True)


def _having(words: list[str], texts: list[str], among: Sequence[int]) -> Sequence[int]:
    for word in words:
        among = [n for n in among if word in texts[n]]
    return among


def search(documents: Sequence[Document], query: str) -> list[Document]:
    return Finder(documents).find(query) if query.strip() else list(documents)


def first_hit(document: Document, query: str) -> int:
    """The first line that has a word of the query as it was typed, or else 1."""
    words = query.casefold().split()
    return next((n for n, text in enumerate(document.lines, 1) if any(w in text.casefold() for w in words)), 1)
