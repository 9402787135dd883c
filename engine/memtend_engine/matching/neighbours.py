"""The part of a large store that a few files could repeat or contradict, found without comparing the rest."""

from collections import Counter
from collections.abc import Collection
from itertools import chain
from math import fsum, log

from memtend_engine.matching.scores import rarity
from memtend_engine.matching.vocabulary import terms_of
from memtend_engine.model import Document, Role, Snapshot

_NEAREST = 24


def neighbours(snapshot: Snapshot, documents: Collection[Document]) -> list[Document]:
    """The files themselves, the instructions, and the files that share the most rare terms with each."""
    others = [d for d in snapshot.documents.values() if d.role not in (Role.INSTRUCTIONS, Role.SKILL, Role.INDEX)]
    if len(others) <= _NEAREST * len(documents):
        return list(snapshot.documents.values())
    nearest = (other for document in documents for other in _nearest(document, others))
    return [*documents, *snapshot.with_role(Role.INSTRUCTIONS), *nearest]


def _nearest(document: Document, others: list[Document]) -> list[Document]:
    wanted = set(terms_of(document))
    shared = {other: held for other in others if (held := wanted.intersection(terms_of(other)))}
    users = Counter(chain.from_iterable(shared.values()))
    weight = {term: rarity(count, len(others)) for term, count in users.items()}.__getitem__
    # A long file holds many terms by chance.
    return sorted(shared, key=lambda d: -fsum(map(weight, shared[d])) / log(len(d.text) + 200) ** 2)[:_NEAREST]
