"""The project's agents: what each one holds, and when their memory was last audited."""

from datetime import date
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role, Snapshot, Store
from memtend_engine.reading.status import is_retired
from memtend_engine.store.agent_files import patterns_of
from memtend_engine.text.context import first_statement
from memtend_engine.text.patterns import Pattern, Stage

REPORTS_FOLDER = ".claude/agent-audits"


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


def agent_stores(snapshot: Snapshot) -> list[Store]:
    return [store for store in snapshot.stores if store.agent]


def gist(memory: Document) -> str:
    """A one-fact memory as a pattern."""
    return " ".join((memory.description or first_statement(memory.body)).split())


@remembered
def holdings(snapshot: Snapshot) -> list[Holding]:
    found = []
    for store in agent_stores(snapshot):
        for document in snapshot.memories(store):
            if document.role is Role.AGENT:
                found += [Holding(store.name, document, pattern) for pattern in patterns_of(document)]
            elif text := gist(document):
                stage = Stage.ARCHIVED if is_retired(snapshot, document) else Stage.ACTIVE
                found.append(Holding(store.name, document, Pattern(text, 1, len(document.lines), stage, "")))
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


class PastAudits(NamedTuple):
    names: tuple[str, ...]
    latest_text: str
    """Every report of the latest day."""


def last_audit(snapshot: Snapshot) -> date | None:
    past = snapshot.evidence(PastAudits)
    for name in reversed(past.names if past else ()):
        try:
            return date.fromisoformat(name[:10])
        except ValueError:
            continue
    return None


def is_due(snapshot: Snapshot) -> bool:
    last = last_audit(snapshot)
    return last is None or (snapshot.today - last).days >= snapshot.settings.audit_days


def audit_status(snapshot: Snapshot) -> str:
    last = last_audit(snapshot)
    if last is None:
        return "never audited, so one is due"
    days = (snapshot.today - last).days
    when = {0: "today", 1: "yesterday"}.get(days, f"{days} days ago" if days > 0 else f"on {last}")
    return f"last audit {when}" + (", so one is due" if is_due(snapshot) else "")
