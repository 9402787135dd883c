"""Which files use which terms, and how much each term tells."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log

from memtend_engine.formats.code import blank_out
from memtend_engine.formats.index import Kind
from memtend_engine.formats.terms import terms
from memtend_engine.memo import remembered
from memtend_engine.model.document import Document, Role
from memtend_engine.model.snapshot import Snapshot

_WIKI_LINK = re.compile(r"\[\[[^\[\]\n]{1,300}+\]\]")


@remembered
def said(document: Document) -> str:
    """The file's own words. Comments are a template's, links are other files' names, and so are an index's entries."""
    if document.role is Role.INDEX:
        return "\n".join(line.text for line in document.index_lines if line.kind is Kind.CONTENT)
    text = document.text
    if "<!--" in text:
        text = blank_out(text, [span for span in document.code if span.kind == "comment"])
    return _WIKI_LINK.sub("", text[document.header.end :])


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
    return Vocabulary([d for d in snapshot.documents.values() if not d.problem])
