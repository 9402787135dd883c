"""The project's agents, and what each one holds."""

from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role, Snapshot, Store
from memtend_engine.store.agent_files import patterns_of
from memtend_engine.store.status import is_retired
from memtend_engine.text.patterns import Pattern, Stage
from memtend_engine.text.sentences import first_sentence


class Holding(NamedTuple):
    """One agent's copy of a pattern: a bullet of its MEMORY.md, or a whole one-fact memory of a subagent."""

    agent: str
    document: Document
    pattern: Pattern

    @property
    def is_memory(self) -> bool:
        return self.document.role is not Role.AGENT

    @property
    def place(self) -> str:
        return f"{self.agent}/{self.document.file_name}" + ("" if self.is_memory else f":{self.pattern.line}")


def agent_name(store: Store) -> str:
    return store.agent or store.label


def agent_stores(snapshot: Snapshot) -> list[Store]:
    return [store for store in snapshot.stores if store.agent]


def gist(memory: Document) -> str:
    """A one-fact memory as a pattern."""
    return " ".join((memory.description or first_sentence(memory.body)).split())


@remembered
def holdings(snapshot: Snapshot) -> list[Holding]:
    found = []
    for store in agent_stores(snapshot):
        for document in snapshot.memories(store):
            if document.role is Role.AGENT:
                found += [Holding(agent_name(store), document, pattern) for pattern in patterns_of(document)]
            elif text := gist(document):
                stage = Stage.ARCHIVED if is_retired(snapshot, document) else Stage.ACTIVE
                found.append(Holding(agent_name(store), document, Pattern(text, 1, len(document.lines), stage, "")))
    return found


def holding_at(snapshot: Snapshot, document: Document, line: int | None) -> Holding:
    if document.problem:
        raise Refusal(f"{document.label} cannot be read: {document.problem}")
    own = [entry for entry in holdings(snapshot) if entry.document is document]
    if document.role is not Role.AGENT:
        if not own:
            raise Refusal(f"{document.label} holds no pattern: it is not an agent's MEMORY.md or a subagent's memory")
        return own[0]
    if line is None:
        raise Refusal(f"Name the pattern's line, as {document.label}:LINE")
    for entry in own:
        if entry.pattern.line <= line <= entry.pattern.last_line:
            return entry
    raise Refusal(f"Line {line} of {document.label} is not a pattern. A pattern is a bullet outside comments and code")


def categories(document: Document) -> list[str]:
    return list(dict.fromkeys(p.category for p in patterns_of(document) if p.stage is Stage.ACTIVE and p.category))
