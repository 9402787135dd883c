"""Which files use which terms, and how much each term tells."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, repeat
from typing import NamedTuple

from memtend_engine.matching.scores import rarity
from memtend_engine.memo import kept, lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.text.code import blank_out
from memtend_engine.text.index import LineKind
from memtend_engine.text.sentences import sentence_to_a_line
from memtend_engine.text.terms import terms_by_line

MOST_COUNTED = 63
_TERMS_SOUGHT = 24
_TIMELINE = lazy_pattern(r"\n## Timeline[ \t]*(?:\n(?!##? ).*)*")
_WIKI_LINK = lazy_pattern(r"\[\[[^\[\]\n]{1,300}+\]\]")


class Words(NamedTuple):
    """A file's terms, in flat tuples because ten thousand dictionaries take too much room."""

    by_sentence: list[tuple[str, ...]]
    """One for each line, but the empty ones, of `rough_text`."""
    distinct: tuple[str, ...]
    counts: bytes
    """How often each of those stands in the file, up to `MOST_COUNTED`."""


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


@kept
def words_of(document: Document) -> Words:
    by_sentence = terms_by_line(rough_text(document))
    counts = Counter(chain.from_iterable(by_sentence))
    is_long = max(counts.values(), default=0) > MOST_COUNTED
    capped = map(min, counts.values(), repeat(MOST_COUNTED)) if is_long else counts.values()
    return Words(by_sentence, tuple(counts), bytes(capped))


def terms_of(document: Document) -> tuple[str, ...]:
    return words_of(document).distinct


class Vocabulary:
    def __init__(self, documents: list[Document]) -> None:
        self.documents = documents
        self.users = Counter(chain.from_iterable(words_of(document).distinct for document in documents))
        """How many files use each term."""

    def rarity(self, term: str) -> float:
        return rarity(self.users[term], len(self.documents))

    def sharing(self, wanted: Iterable[str], most: int) -> list[Document]:
        """The files that have the most of the rarest of these terms."""
        rarest = sorted(filter(self.users.get, wanted), key=lambda term: (self.users[term], term))[:_TERMS_SOUGHT]
        weights = {term: self.rarity(term) for term in rarest}
        sought = set(rarest)
        shared = ((d, sought.intersection(words_of(d).distinct)) for d in self.documents)
        scored = [(-sum(map(weights.__getitem__, sorted(common))), d.path, d) for d, common in shared if common]
        return [document for _, _, document in sorted(scored, key=lambda item: item[:2])[:most]]


@remembered
def vocabulary(snapshot: Snapshot) -> Vocabulary:
    return Vocabulary([d for d in snapshot.documents.values() if not d.problem])
