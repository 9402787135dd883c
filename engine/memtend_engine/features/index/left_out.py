"""Signs that a memory has no index entry because its owner wants it so."""

from collections import Counter

from memtend_engine.memo import kept, lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, Store, relative
from memtend_engine.store.index_entries import entries, indexed
from memtend_engine.store.plain_names import files_naming
from memtend_engine.store.resolving import cited_by
from memtend_engine.text.words import fold, listed

_IN_BACKTICKS = lazy_pattern(r"`([\w.*-]{3,200})`")
_SERIES = lazy_pattern(r"(?:[^\W\d]+-){0,2}?[^\W\d]*(?=\d)")
_FEWEST_IN_SERIES = 4
_MOST_LISTED = 1 / 3


def is_named_in_index(snapshot: Snapshot, memory: Document) -> bool:
    """As `sprint-4` or `sprint-*`, which an agent that knows the folder can follow."""
    index = snapshot.index_of(memory.store)
    names, prefixes = _names_in(index) if index else (frozenset(), ())
    return memory.stem in names or memory.stem.startswith(prefixes)


@remembered
def _names_in(index: Document) -> tuple[frozenset[str], tuple[str, ...]]:
    names = {name.removesuffix(".md") for name in _IN_BACKTICKS.findall(index.text)}
    # A single word in backticks is as likely a command or a tool.
    own = frozenset(name for name in names if "-" in fold(name))
    return own, tuple(name[:-1] for name in names if name.endswith(("-*", "_*")) and len(name) > 3)


def other_way_in(snapshot: Snapshot, memory: Document) -> str | None:
    """The files through which an agent can still come upon it, in words."""
    documents = snapshot.documents
    citers = [documents[path] for path in cited_by(snapshot).get(memory.path, ())]
    citers += files_naming(snapshot).get(memory.file_name, ())
    names = [
        d.label
        for d in citers
        if d is not memory and d.role is not Role.INDEX and (d.store == memory.store or d.role is Role.INSTRUCTIONS)
    ]
    if memory.folder in entries(snapshot):
        names.append(f"{memory.folder.rpartition('/')[2]}/")
    return listed(list(dict.fromkeys(names)), 2) or None


def unlisted_kind(snapshot: Snapshot, memory: Document) -> str | None:
    """The subfolder or numbered series that it belongs to, if the index leaves out most of that."""
    every, in_index = _kinds(snapshot)
    key = (memory.store, _kind(memory))
    fewest = 2 if key[1].endswith("/") else _FEWEST_IN_SERIES
    is_left_out = key[1] and every[key] >= fewest and in_index[key] <= every[key] * _MOST_LISTED
    return key[1] if is_left_out else None


@kept
def _kind(memory: Document) -> str:
    if memory.folder != memory.store.path:
        return f"{relative(memory.folder, memory.store.path)}/"
    series = _SERIES.match(fold(memory.stem))
    return f"{series[0]}…" if series else ""


@remembered
def _kinds(snapshot: Snapshot) -> tuple[Counter[tuple[Store, str]], Counter[tuple[Store, str]]]:
    memories = snapshot.with_role(Role.MEMORY)
    in_index = (memory for memory in memories if memory.path in indexed(snapshot))
    return Counter((m.store, _kind(m)) for m in memories), Counter((m.store, _kind(m)) for m in in_index)
