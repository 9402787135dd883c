"""The part of a large store that a few files could repeat or contradict, found without parsing the rest."""

from collections import Counter
from collections.abc import Collection
from math import log

from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Role, Snapshot

_NEAREST = 24
_MOST_WORDS = 60
# The start of a word stands for all its forms. Scripts without spaces are taken two characters at a time.
_WORD_START = lazy_pattern(r"[\u3040-\u9fff]{2}|\b[^\W_]{3,5}")


def neighbours(snapshot: Snapshot, documents: Collection[Document]) -> list[Document]:
    """The files themselves, the instructions, and the files that share the most rare words with each."""
    others = [d for d in snapshot.documents.values() if d.role not in (Role.INSTRUCTIONS, Role.SKILL, Role.INDEX)]
    if len(others) <= _NEAREST * len(documents):
        return list(snapshot.documents.values())
    texts = [document.text.casefold() for document in others]
    found = [*documents, *snapshot.with_role(Role.INSTRUCTIONS)]
    for document in documents:
        words = list(dict.fromkeys(_WORD_START.findall(f"{document.description}\n{document.body}".casefold())))
        scores: Counter[int] = Counter()
        # New facts are mostly added at the end.
        for word in dict.fromkeys(words[:_MOST_WORDS] + words[-_MOST_WORDS:]):
            holders = [n for n, text in enumerate(texts) if word in text]
            rarity = int(100 * log(len(texts) / max(len(holders), 1)))
            for n in holders:
                scores[n] += rarity
        # A long file holds many words by chance.
        ranked = sorted(scores, key=lambda n: -scores[n] / log(len(texts[n]) + 200) ** 2)
        found += [others[n] for n in ranked[:_NEAREST]]
    return found
