"""A project's files in the order in which an agent meets them, and search over them."""

from collections.abc import Sequence

from memtend_engine.analysis.entries import entries
from memtend_engine.memo import remembered
from memtend_engine.model.document import Document
from memtend_engine.model.paths import is_within
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.model.store import Store

_FUZZY_BELOW = 20
_FUZZY_SCORE = 80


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


@remembered
def _searchable(document: Document) -> tuple[str, str, str]:
    names = f"{document.stem} {document.name}".casefold().replace("_", " ").replace("-", " ")
    return names, f"{names} {document.description.casefold()}", f"{names} {document.text.casefold()}"


def search(documents: Sequence[Document], query: str) -> list[Document]:
    """Best first: every word in the name, in the description, in the text, then near misses."""
    words = sorted(query.casefold().split(), key=len, reverse=True)
    if not words:
        return list(documents)
    found = [(document, _searchable(document)) for document in documents]
    everything = found
    for word in words:
        spaced = word.replace("_", " ").replace("-", " ")
        found = [item for item in found if word in item[1][2] or spaced in item[1][0]]
    phrase = " ".join(words).replace("_", " ").replace("-", " ").split()
    tiers: list[list[Document]] = [[], [], []]
    for document, (names, summary, _) in found:
        tier = 2 if not all(w in summary for w in phrase) else 0 if all(w in names for w in phrase) else 1
        tiers[tier].append(document)
    exact = [document for tier in tiers for document in tier]
    if len(exact) >= _FUZZY_BELOW or len(query) < 4:
        return exact
    return list(dict.fromkeys([*exact, *_near_misses(everything, query)]))


def _near_misses(items: list[tuple[Document, tuple[str, str, str]]], query: str) -> list[Document]:
    from rapidfuzz import fuzz, process

    wanted = query.casefold().replace("_", " ").replace("-", " ")
    names = [texts[0] for _, texts in items]
    matches = process.extract(wanted, names, scorer=fuzz.partial_ratio, score_cutoff=_FUZZY_SCORE, limit=_FUZZY_BELOW)
    return [items[position][0] for name, _, position in matches if len(name) >= len(wanted)]
