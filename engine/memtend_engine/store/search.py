"""A project's files in the order in which an agent meets them, and search over them."""

from collections.abc import Sequence

from memtend_engine.memo import remembered
from memtend_engine.model import Document, Snapshot, Store, is_within
from memtend_engine.store.entries import entries

_FUZZY_BELOW = 20
_FUZZY_SCORE = 80
_SHORTEST_FUZZY = 4


def in_load_order(snapshot: Snapshot, store: Store) -> list[Document]:
    """Indexed memories as the index lists them, then the rest by path."""
    listed = entries(snapshot)

    def position(document: Document) -> tuple[bool, int, str]:
        entry = listed.get(document.path)
        return entry is None, entry.number if entry else 0, document.path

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


class Finder:
    """Search over a fixed list, prepared once so that each keystroke is cheap."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        texts = [_searchable(document) for document in documents]
        self._names, self._summaries, self._bodies = ([text[n] for text in texts] for n in range(3))

    def find(self, query: str) -> list[Document]:
        """Best first: every word in the name, in the description, in the text, then near misses."""
        words = sorted(query.casefold().split(), key=len, reverse=True)
        found: Sequence[int] = range(len(self._documents))
        summaries, bodies = self._summaries, self._bodies
        for word, spaced in zip(words, map(_spaced, words), strict=True):
            found = [n for n in found if spaced in summaries[n] or word in bodies[n]]
        parts = _spaced(query).split()
        described = _having(parts, summaries, found)
        ranked = dict.fromkeys([*_having(parts, self._names, described), *described, *found])
        if len(ranked) < _FUZZY_BELOW and len(query.strip()) >= _SHORTEST_FUZZY:
            ranked.update(dict.fromkeys(self._near_misses(_spaced(query))))
        return [self._documents[n] for n in ranked]

    def _near_misses(self, wanted: str) -> list[int]:
        from rapidfuzz import fuzz, process

        matches = process.extract(
            wanted, self._names, scorer=fuzz.partial_ratio, score_cutoff=_FUZZY_SCORE, limit=_FUZZY_BELOW
        )
        return [n for name, _, n in matches if len(name) >= len(wanted) - 1]


def _having(words: list[str], texts: list[str], among: Sequence[int]) -> Sequence[int]:
    for word in words:
        among = [n for n in among if word in texts[n]]
    return among


def search(documents: Sequence[Document], query: str) -> list[Document]:
    return Finder(documents).find(query) if query.strip() else list(documents)
