from collections.abc import Iterator
from functools import partial

from memtend_engine.features.hygiene.damage import is_emptied
from memtend_engine.features.hygiene.rules.type_unknown import LIKELIEST_TYPES, evident_type
from memtend_engine.findings import Finding, Rule, Severity
from memtend_engine.model import Document, Snapshot, StoreKind
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.status import is_live
from memtend_engine.store.customs import habits
from memtend_engine.store.index_entries import entries
from memtend_engine.text.context import first_statement
from memtend_engine.text.frontmatter import FieldFault, late_header, set_field
from memtend_engine.text.secrets import MASK
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.words import listed, shorten

_KEYS = ("name", "description", "type")
_LONGEST_DESCRIPTION = 400


def _lacks(memory: Document, key: str) -> bool:
    field = memory.header.field(key)
    return field is None or (not field.value and field.fault is not FieldFault.REFUSED)


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for store in snapshot.stores_of(StoreKind.FACTS):
        memories = [m for m in snapshot.memories(store) if not m.stem.lower().startswith(("readme", "memory"))]
        lacking: dict[Document, list[str]] = {}
        having = {}
        for key in _KEYS:
            without = [memory for memory in memories if _lacks(memory, key)]
            having[key] = len(memories) - len(without)
            if len(without) * 2 <= len(memories):
                for memory in without:
                    lacking.setdefault(memory, []).append(key)
        for memory, keys in lacking.items():
            live = is_live(snapshot, memory)
            if _has_another_fault(memory) or not (live or memory.path in entries(snapshot)):
                continue
            missing = listed(keys).replace(" and ", " or ")
            yield Finding(
                memory.path,
                1,
                memory.file_name,
                f"has no {missing} in its header" if memory.header.present else f"has no header, so no {missing}",
                tuple(_fixes(memory, keys, live)),
                about=memory.text[: memory.header.end],
                cause="Memories lack a name, description or type" if live else "Records lack a full header",
                quote=shorten(memory.description or first_sentence(memory.body), 200),
                proof=(f"{having[keys[-1]]:,} of the {len(memories):,} memories in this store have a {keys[-1]}.",),
                convention=not live or "description" not in keys,
            )


def _has_another_fault(memory: Document) -> bool:
    """An empty file, or a header that is unclosed or out of place. Other rules name those causes."""
    if is_emptied(memory) and not memory.description:
        return True
    return not memory.header.present and (memory.text.startswith("---\nname:") or late_header(memory.text).present)


def _fixes(memory: Document, keys: list[str], live: bool) -> Iterator[Intent]:
    fill = partial(_fill, path=memory.path, keys=keys)
    can_describe = "description" not in keys or bool(_description(memory))
    kind = evident_type(memory) if "type" in keys else ""
    if kind or "type" not in keys:
        title = f"Add the {listed(keys)}" + (f" ({kind})" if kind else "")
        edit = partial(fill, kind=kind)
        yield Intent(title, edit, keys == ["name"], kind="add-header", recommended=live and can_describe)
        return
    if not memory.header.present and live and can_describe and (known := [key for key in keys if key != "type"]):
        edit = partial(_fill, path=memory.path, keys=known, kind="")
        yield Intent(f"Add the {listed(known)}, and leave the type to you", edit, kind="add-header", recommended=True)
    for kind in LIKELIEST_TYPES:
        yield Intent(f"Add the {listed(keys)} ({kind})", partial(fill, kind=kind), kind=f"make-{kind}")


def _name(snapshot: Snapshot, memory: Document) -> str:
    """Its file's name, with hyphens where the store has them, unless another memory answers to that."""
    name = memory.stem if habits(snapshot, memory.store).snake_case else memory.stem.replace("_", "-")
    others = (other for other in snapshot.memories(memory.store) if other.path != memory.path)
    return memory.stem if name != memory.stem and any(name in (other.stem, other.name) for other in others) else name


def _description(memory: Document) -> str:
    """The file's own opening, whole. Its index line may be older than what the file now says."""
    text = first_statement(memory.body)
    return text if len(text) <= _LONGEST_DESCRIPTION and MASK not in text else ""


def _fill(edits: Edits, path: str, keys: list[str], kind: str) -> None:
    snapshot, memory = edits.snapshot, edits.document(path)
    values = {
        "name": _name(snapshot, memory),
        "description": _description(memory) or memory.stem,
        "type": kind,
    }
    text = memory.text
    for key in keys:
        if _lacks(memory, key):
            nested = key == "type" and habits(snapshot, memory.store).nested_type
            text = set_field(text, key, values[key], nested=nested)
    edits.write(path, text, keep_age=True)


RULE = Rule(
    "frontmatter-missing",
    Severity.NOTE,
    harm=35,
    summary="A memory lacks the name, description or type that its neighbours have",
    why="The description is how an agent decides to read a memory, and the type is how long to trust it.",
    check=check,
)
