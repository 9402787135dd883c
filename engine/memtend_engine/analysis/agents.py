"""The project's agents, and the patterns in each one's file."""

from memtend_engine.errors import Refusal
from memtend_engine.formats.patterns import Pattern, parse_patterns
from memtend_engine.memo import remembered
from memtend_engine.model.document import Document, Role
from memtend_engine.model.store import Store, StoreKind

_SUBAGENT_FOLDERS = ("agent-memory", "agent-memory-local")


@remembered
def patterns_of(document: Document) -> list[Pattern]:
    return parse_patterns(document.text) if document.role is Role.AGENT else []


def agent_name(store: Store) -> str:
    return store.path.rpartition("/")[2]


def is_subagent_store(store: Store) -> bool:
    return store.kind is StoreKind.FACTS and store.path.rpartition("/")[0].rpartition("/")[2] in _SUBAGENT_FOLDERS


def pattern_at(document: Document, line: int | None) -> Pattern:
    if document.role is not Role.AGENT:
        raise Refusal(f"{document.label} is not an agent's MEMORY.md, so it holds no patterns")
    if line is None:
        raise Refusal(f"Name the pattern's line, as {document.label}:LINE")
    for pattern in patterns_of(document):
        if pattern.line <= line <= pattern.last_line:
            return pattern
    raise Refusal(f"Line {line} of {document.label} is not a pattern. A pattern is a bullet outside comments and code")
