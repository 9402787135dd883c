from collections.abc import Iterator
from functools import partial

from memtend_engine.model import TYPES, Document, Edits, Finding, Intent, Rule, Severity, Snapshot, StoreKind
from memtend_engine.store.entries import entries
from memtend_engine.store.habits import habits
from memtend_engine.store.status import is_retired
from memtend_engine.text.frontmatter import FieldFault
from memtend_engine.text.header_edit import set_field
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.words import listed, shorten

_KEYS = ("name", "description", "type")


def _lacks(memory: Document, key: str) -> bool:
    field = memory.header.field(key)
    return field is None or (not field.value and field.fault is not FieldFault.REFUSED)


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for store in snapshot.stores_of(StoreKind.FACTS):
        memories = [m for m in snapshot.memories(store) if not m.stem.lower().startswith(("readme", "memory"))]
        lacking: dict[Document, list[str]] = {}
        for key in _KEYS:
            without = [memory for memory in memories if _lacks(memory, key)]
            if len(without) * 2 <= len(memories):
                for memory in without:
                    lacking.setdefault(memory, []).append(key)
        for memory, keys in lacking.items():
            if not memory.header.present and memory.text.startswith("---\nname:"):
                continue  # an unclosed header, which frontmatter-invalid reports
            if is_retired(snapshot, memory) and memory.path not in entries(snapshot):
                continue
            yield Finding(
                memory.path,
                1,
                memory.file_name,
                f"has no {listed(keys).replace(' and ', ' or ')}",
                tuple(_fixes(memory, keys)),
                about=memory.text[: memory.header.end],
                cause="lack a name, description or type",
            )


def _fixes(memory: Document, keys: list[str]) -> Iterator[Intent]:
    named = next((kind for kind in TYPES if memory.stem.lower().startswith(kind)), None)
    kinds = [named or "reference"] if named or "type" not in keys else ["reference", "project", "feedback", "user"]
    for kind in kinds:
        title = f"Add the {listed(keys)}" + (f" ({kind})" if "type" in keys else "")
        yield Intent(title, partial(_fill, path=memory.path, keys=keys, kind=kind), safe=keys == ["name"])


def _fill(edits: Edits, path: str, keys: list[str], kind: str) -> None:
    memory = edits.document(path)
    entry = entries(edits.snapshot).get(path)
    hook = entry.line.hook if entry and entry.is_own_entry and len(entry.line.links) == 1 else ""
    description = shorten(hook or first_sentence(memory.body) or memory.stem, 200)
    values = {"name": memory.stem, "description": description, "type": kind}
    text = memory.text
    for key in keys:
        if _lacks(memory, key):
            nested = key == "type" and habits(edits.snapshot, memory.store).nested_type
            text = set_field(text, key, values[key], nested=nested)
    edits.write(path, text, keep_age=True)


RULE = Rule(
    "frontmatter-missing",
    Severity.WARNING,
    harm=35,
    summary="A memory lacks the name, description or type that its neighbours have",
    why="The description is how an agent decides to read a memory, and the type is how long to trust it.",
    check=check,
)
