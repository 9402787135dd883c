import re
from collections.abc import Iterator
from functools import partial

from memtend_engine.findings import Finding, Rule, Severity
from memtend_engine.model import TYPES, Document, Role, Snapshot
from memtend_engine.plans import Intent
from memtend_engine.reading.status import is_live
from memtend_engine.store.memory_edits import set_header_field

LIKELIEST_TYPES = ("reference", "project", "feedback", "user")
_SPELLINGS = {"ref": "reference", "proj": "project"} | {form: kind for kind in TYPES for form in (kind, f"{kind}s")}


def evident_type(memory: Document) -> str:
    """From its header, its file name or its folder. Empty if none says, or they differ."""
    fields = (f.value for f in memory.header.fields if isinstance(f.value, str) and f.key not in ("name", "scope"))
    said = {_SPELLINGS.get(text.lower(), "") for text in (*fields, re.split(r"[\W_]", memory.stem)[0])} - {""}
    if not said:
        said = {_SPELLINGS.get(memory.folder.removeprefix(memory.store.path).strip("/").lower(), "")} - {""}
    return said.pop() if len(said) == 1 else ""


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for memory in snapshot.with_role(Role.MEMORY):
        field = memory.header.field("type")
        if not field or not memory.type or memory.type in TYPES or not is_live(snapshot, memory):
            continue
        # A type of the owner's own says something, so only a misspelling of one of ours is decided.
        evident = evident_type(memory)
        is_misspelt = bool(evident) and memory.type[:3] == evident[:3]
        fixes = tuple(
            Intent(
                f"Make it {kind}",
                partial(set_header_field, path=memory.path, key="type", value=kind),
                kind=f"make-{kind}",
                recommended=is_misspelt and kind == evident,
            )
            for kind in sorted(LIKELIEST_TYPES, key=lambda kind: (kind != evident, kind[:4] != memory.type[:4]))
        )
        message = f"has the type “{memory.type}”, which is not user, feedback, project or reference"
        cause = f"Memories have the unknown type “{memory.type}”"
        yield Finding(
            memory.path, field.line, memory.type, message, fixes, cause=cause, quote=memory.line(field.line).strip()
        )


RULE = Rule(
    "type-unknown",
    Severity.NOTE,
    harm=20,
    summary="The type is not user, feedback, project or reference",
    why="The type sets a memory's lifetime: project memories decay, and the other three last.",
    check=check,
    convention=True,
)
