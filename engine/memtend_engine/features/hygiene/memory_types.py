"""Which of the four types a memory shows itself to be, where its header does not say."""

import re

from memtend_engine.model import TYPES, Document, Snapshot
from memtend_engine.store.index_entries import entries

LIKELIEST_TYPES = ("reference", "project", "feedback", "user")
_SPELLINGS = {"ref": "reference", "proj": "project"} | {form: kind for kind in TYPES for form in (kind, f"{kind}s")}


def evident_type(snapshot: Snapshot, memory: Document) -> str:
    """From its header, its file name, its folder or its heading in the index. Empty if none says, or they differ."""
    fields = (f.value for f in memory.header.fields if isinstance(f.value, str) and f.key not in ("name", "scope"))
    said = {_SPELLINGS.get(text.lower(), "") for text in (*fields, re.split(r"[\W_]", memory.stem)[0])} - {""}
    if not said:
        places = (memory.folder.removeprefix(memory.store.path).strip("/"), _heading_in_index(snapshot, memory))
        said = {_SPELLINGS.get(text.lower(), "") for text in places} - {""}
    return said.pop() if len(said) == 1 else ""


def _heading_in_index(snapshot: Snapshot, memory: Document) -> str:
    entry = entries(snapshot).get(memory.path)
    above = [s for s in snapshot.require(entry.index_path).sections if s.line < entry.number] if entry else []
    return above[-1].title if above else ""
