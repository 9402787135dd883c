from collections.abc import Iterator
from functools import partial

from memtend_engine.model import TYPES, Document, Edits, Finding, Intent, Role, Rule, Severity, each_document
from memtend_engine.text.header_edit import set_field


def check(memory: Document) -> Iterator[Finding]:
    field = memory.header.field("type")
    if field and memory.type and memory.type not in TYPES:
        order = ("reference", "project", "feedback", "user")
        likeliest = sorted(order, key=lambda kind: kind[:4] not in (memory.type[:4], memory.stem[:4]))
        fixes = tuple(Intent(f"Make it {kind}", partial(_retype, path=memory.path, kind=kind)) for kind in likeliest)
        message = f"the type “{memory.type}” is not one of the four"
        yield Finding(memory.path, field.line, memory.type, message, fixes, cause=f"have the type “{memory.type}”")


def _retype(edits: Edits, path: str, kind: str) -> None:
    edits.write(path, set_field(edits.text(path), "type", kind), keep_age=True)


RULE = Rule(
    "type-unknown",
    Severity.NOTE,
    harm=20,
    summary="The type is not user, feedback, project or reference",
    why="The type sets a memory's lifetime: project memories decay, and the other three last.",
    check=each_document([Role.MEMORY], check),
    convention=True,
)
