"""Which files use which terms, and so which texts are worth comparing, without trying every pair."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple
from zlib import crc32

from memtend_engine.matching.opposites import SENSE_TERMS
from memtend_engine.matching.scores import rarity
from memtend_engine.memo import kept, lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.reading.status import may_be_live
from memtend_engine.text.code import blank_out
from memtend_engine.text.index import LineKind
from memtend_engine.text.sentences import sentence_to_a_line
from memtend_engine.text.terms import terms_by_line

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
    # All are ranked first, since each step alone fits the processor's cache.
    for n, telling in enumerate([terms[:width] for terms in ranked]):
        for earlier in index.near(telling, min(fewest, len(telling)))[:_CANDIDATES]:
            yield earlier, n
        index.add(telling)


MOST_COUNTED = 63
_TERMS_SOUGHT = 24
_TIMELINE = lazy_pattern(r"\n## Timeline[ \t]*(?:\n(?!##? ).*)*")
_WIKI_LINK = lazy_pattern(r"\[\[[^\[\]\n]{1,300}+\]\]")


class Words(NamedTuple):
    """A file's terms, in flat tuples because ten thousand dictionaries take too much room."""

    rough_text: str
    """One sentence to a line. Empty for a file that cannot be in a conflict, such as a log."""
    subjects: tuple[int, ...]
    """A `subject_checksum` for each of those lines, but the empty ones."""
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


def subject_checksum(terms: Iterable[str]) -> int:
    """The same for two sentences that differ only in their order, numbers and negations. 0 if nothing else is left."""
    return crc32(" ".join(sorted(set(filter(str.isalpha, terms)) - SENSE_TERMS)).encode())


@kept
def words_of(document: Document) -> Words:
    text = sentence_to_a_line(f"{document.description}\n\n{said(document)}")
    by_sentence = terms_by_line(text)
    counts = Counter(chain.from_iterable(by_sentence))
    is_long = max(counts.values(), default=0) > MOST_COUNTED
    capped = map(min, counts.values(), repeat(MOST_COUNTED)) if is_long else counts.values()
    if not may_be_live(document):
        text, by_sentence = "", []
    return Words(text, tuple(map(subject_checksum, by_sentence)), tuple(counts), bytes(capped))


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


_NEAREST = 24


def neighbours(snapshot: Snapshot, documents: Collection[Document]) -> list[Document]:
    """The files themselves, the instructions, and the files that share the most rare terms with each."""
    others = [d for d in snapshot.documents.values() if d.role not in (Role.INSTRUCTIONS, Role.SKILL, Role.INDEX)]
    if len(others) <= _NEAREST * len(documents):
        return list(snapshot.documents.values())
    rest = Vocabulary([other for other in others if other not in documents])
    nearest = (other for document in documents for other in rest.sharing(terms_of(document), _NEAREST))
    return [*documents, *snapshot.with_role(Role.INSTRUCTIONS), *nearest]
