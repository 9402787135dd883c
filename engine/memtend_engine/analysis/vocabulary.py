"""Which files use which terms, and how much each term tells."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log

from memtend_engine.formats.code import blank_out
from memtend_engine.formats.terms import terms
from memtend_engine.memo import remembered
from memtend_engine.model.document import Document, Role
from memtend_engine.model.snapshot import Snapshot


def said(document: Document) -> str:
    """The body without its comments, which are a template's words and not the author's."""
    if "<!--" not in document.text:
        return document.body
    return blank_out(document.text, [span for span in document.code if span.kind == "comment"])[document.header.end :]


@remembered
def term_counts(document: Document) -> Counter[str]:
    return Counter(terms(f"{document.description}\n{said(document)}"))


class Vocabulary:
    def __init__(self, documents: list[Document]) -> None:
        self.documents = documents
        users: defaultdict[str, list[Document]] = defaultdict(list)
        for document in documents:
            for term in term_counts(document):
                users[term].append(document)
        self.users = dict(users)

    def rarity(self, term: str) -> float:
        return log((len(self.documents) + 20) / (len(self.users.get(term, ())) + 1))

    def rarest(self, wanted: Iterable[str]) -> list[str]:
        return sorted(wanted, key=lambda term: (len(self.users.get(term, ())), term))


@remembered
def vocabulary(snapshot: Snapshot) -> Vocabulary:
    return Vocabulary([d for d in snapshot.documents.values() if d.role is not Role.INDEX and not d.problem])
