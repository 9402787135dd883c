"""The things that a document cites, each judged against the repository."""

from typing import Literal, NamedTuple

from memtend_engine.memo import kept, remembered
from memtend_engine.model import Document, Snapshot, StoreKind, is_within
from memtend_engine.model.repository import Definition, Presence, Repository
from memtend_engine.reading.status import is_live
from memtend_engine.text.mentions import Mention, MentionKind, find_mentions, same_value

CitedState = Literal["verified", "gone", "unknown"]


class Cited(NamedTuple):
    subject: str
    line: int
    state: CitedState


@kept
def mentions(document: Document) -> list[Mention]:
    return find_mentions(document.text, document.code)


def repository_of(snapshot: Snapshot) -> Repository:
    """One that knows nothing, without git or before the slow evidence is in."""
    return snapshot.evidence(Repository) or Repository()


def is_about_project(snapshot: Snapshot, document: Document) -> bool:
    """The user's own files load in every project, so this one's history says nothing about them."""
    if document.store.kind is StoreKind.FACTS and not document.store.is_subagent:
        return True
    return is_within(document.path, snapshot.project.root)


def contradicting(repository: Repository, mention: Mention) -> Definition | None:
    """The code's definition, if it has just one value and that is not the one quoted."""
    defined = repository.values.get(mention.name, ())
    if not defined or not all(d.value and same_value(d.value, defined[0].value) for d in defined):
        return None
    return None if same_value(defined[0].value, mention.value) else defined[0]


def _state(repository: Repository, document: Document, mention: Mention) -> CitedState:
    if mention.kind is MentionKind.PATH:
        fact = repository.path_fact(document.folder, mention.name)
        return "verified" if fact.exists else "gone" if fact.presence is Presence.GONE else "unknown"
    if mention.name in repository.lost:
        return "gone"
    if mention.kind is MentionKind.SYMBOL:
        return "verified" if mention.name in repository.symbols else "unknown"
    if any(same_value(d.value, mention.value) for d in repository.values.get(mention.name, ())):
        return "verified"
    return "gone" if contradicting(repository, mention) else "unknown"


def cited_things(snapshot: Snapshot, document: Document) -> list[Cited]:
    """Each thing once, in order. What a draft newly cites is unknown until it is saved. A record claims nothing."""
    if not is_live(snapshot, document):
        return []
    repository = repository_of(snapshot) if is_about_project(snapshot, document) else Repository()
    found: dict[str, Cited] = {}
    line, at = 1, 0
    for mention in mentions(document):
        line, at = line + document.text.count("\n", at, mention.start), mention.start
        subject = f"{mention.name} = {mention.value}" if mention.kind is MentionKind.VALUE else mention.name
        if subject not in found:
            found[subject] = Cited(subject, line, _state(repository, document, mention))
    return list(found.values())


@remembered
def about_project(snapshot: Snapshot) -> list[Document]:
    """The documents that speak of this project as it is today. Nothing is looked up for the others."""
    return [d for d in snapshot.documents.values() if is_about_project(snapshot, d) and is_live(snapshot, d)]


@remembered
def citing(snapshot: Snapshot) -> list[Document]:
    """Those of them that cite something."""
    return [d for d in about_project(snapshot) if mentions(d)]
