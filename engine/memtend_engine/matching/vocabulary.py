"""Which files use which terms, and how much each term tells."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from memtend_engine.matching.scores import rarity
from memtend_engine.memo import lazy, remembered
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.text.code import blank_out
from memtend_engine.text.index import LineKind
from memtend_engine.text.sentences import sentence_to_a_line
from memtend_engine.text.term_ids import TermId, id_of, spelt, terms_by_line

_TERMS_SOUGHT = 24
_TIMELINE = re.compile(r"\n## Timeline[ \t]*(?:\n(?!##? ).*)*")
_WIKI_LINK = re.compile(r"\[\[[^\[\]\n]{1,300}+\]\]")


class Words(NamedTuple):
    """A file's terms, in flat tuples because ten thousand dictionaries take too much room."""

    by_sentence: list[tuple[TermId, ...]]
    """One for each line, but the empty ones, of `rough_text`."""
    distinct: tuple[TermId, ...]
    counts: Sequence[int]


def said(document: Document) -> str:
    """The file's own words. Not comments, a page's timeline, links or an index's entries."""
    if document.role is Role.INDEX:
        return "\n".join(line.text for line in document.index_lines if line.kind is LineKind.CONTENT)
    text = document.text
    if "<!--" in text:
        text = blank_out(text, [span for span in document.code if span.kind == "comment"])
    text = text[document.header.end :]
    return _WIKI_LINK.sub("", _TIMELINE.sub("", text) if document.role is Role.PAGE else text)


def rough_text(document: Document) -> str:
    return sentence_to_a_line(f"{document.description}\n\n{said(document)}")


@remembered
def words_of(document: Document) -> Words:
    by_sentence = terms_by_line(rough_text(document))
    counts = Counter(chain.from_iterable(by_sentence))
    return Words(by_sentence, tuple(counts), array("I", list(counts.values())))


def terms_of(document: Document) -> list[str]:
    return spelt(words_of(document).distinct)


class Vocabulary:
    def __init__(self, documents: list[Document]) -> None:
        self.documents = documents
        self.users = Counter(chain.from_iterable(words_of(document).distinct for document in documents))
        """How many files use each term, by its id."""

    @lazy
    def sizes(self) -> Counter[str]:
        """The same by the term itself."""
        return Counter(dict(zip(spelt(self.users), self.users.values(), strict=True)))

    def rarity(self, term: str) -> float:
        return rarity(self.sizes[term], len(self.documents))

    def sharing(self, wanted: Iterable[str], most: int) -> list[Document]:
        """The files that have the most of the rarest of these terms."""
        rarest = sorted(filter(self.sizes.get, wanted), key=lambda term: (self.sizes[term], term))[:_TERMS_SOUGHT]
        weights = {term: self.rarity(term) for term in rarest}
        ids = set(map(id_of, rarest))
        shared = ((d, ids.intersection(words_of(d).distinct)) for d in self.documents)
        scored = [(-sum(map(weights.__getitem__, sorted(spelt(common)))), d.path, d) for d, common in shared if common]
        return [document for _, _, document in sorted(scored, key=lambda item: item[:2])[:most]]


@remembered
def vocabulary(snapshot: Snapshot) -> Vocabulary:
    return Vocabulary([d for d in snapshot.documents.values() if not d.problem])
