"""The things that a document cites, each judged against the repository."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memtend_engine.features.staleness.ledger import tables
from memtend_engine.features.staleness.mentions import Mention, MentionKind, find_mentions, same_value
from memtend_engine.features.staleness.tense import is_aside, is_set_elsewhere, says_gone, sentence_around
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Snapshot, StoreKind, is_within
from memtend_engine.model.repository import Definition, Presence, Repository
from memtend_engine.store.status import is_live
from memtend_engine.text.lines import line_at

CitedState = Literal["verified", "gone", "unknown"]
_MOST_REPEATS = 20


class Cited(NamedTuple):
    subject: str
    line: int
    state: CitedState


@remembered
def mentions(document: Document) -> list[Mention]:
    return find_mentions(document.text, document.code)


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
    """Each thing once, in order. What a draft newly cites is unknown until it is saved."""
    evidence = snapshot.evidence(Repository)
    repository = evidence if evidence and is_about_project(snapshot, document) else Repository()
    found: dict[str, Cited] = {}
    line, at = 1, 0
    for mention in mentions(document):
        line, at = line + document.text.count("\n", at, mention.start), mention.start
        subject = f"{mention.name} = {mention.value}" if mention.kind is MentionKind.VALUE else mention.name
        if subject not in found:
            found[subject] = Cited(subject, line, _state(repository, document, mention))
    return list(found.values())


@remembered
def citing(snapshot: Snapshot) -> list[Document]:
    """The documents that speak of this project and cite something."""
    return [d for d in snapshot.documents.values() if mentions(d) and is_about_project(snapshot, d)]


def asserted(snapshot: Snapshot, document: Document, suspects: list[Mention]) -> Iterator[tuple[Mention, int]]:
    """Those of `suspects` that the document takes to be present, with their lines.

    One sentence that calls a thing gone speaks for every mention of it. Ledger rows have their own rules.
    """
    if not suspects or not is_live(snapshot, document):
        return
    repository = snapshot.evidence(Repository) or Repository()
    by_name: dict[str, list[Mention]] = {}
    for mention in suspects:
        by_name.setdefault(mention.name, []).append(mention)
    for repeats in by_name.values():
        lines = [(mention, line_at(document.text, mention.start)) for mention in repeats[:_MOST_REPEATS]]
        if not any(_knows(document, m, line) or _names_successor(repository, document, m) for m, line in lines):
            ledgers = tables(document)
            for mention, line in lines:
                in_ledger = any(table.line < line <= table.last_line for table in ledgers)
                if not in_ledger and not is_aside(document.text, mention.start, mention.end):
                    yield mention, line


def _names_successor(repository: Repository, document: Document, mention: Mention) -> bool:
    """As in "`old` → `new`": the very next thing named is what this one became."""
    lost = repository.lost.get(mention.name)
    new = lost.successor if lost else repository.path_fact(document.folder, mention.name).moved_to
    following = document.text[mention.end : mention.end + 300]
    return bool(new and re.match(rf"(?:\(\))?`?,? ?(?:→|-+>|=>|use|now) ?`?{re.escape(new)}(?!\w)", following))


def _knows(document: Document, mention: Mention, line: int) -> bool:
    heading = next((s.title for s in reversed(document.sections) if s.line <= line), "")
    sentence = sentence_around(document.text, mention.start, mention.end)
    return says_gone(sentence) or says_gone(heading) or is_set_elsewhere(document.text, mention.start)
