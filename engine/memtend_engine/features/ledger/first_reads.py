"""What a fresh session should read, and in what order."""

from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.features.ledger.rows import LedgerRow, ledger_rows
from memtend_engine.instructions.load import Load, is_ours
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Snapshot, StoreKind, joined
from memtend_engine.reading.citations import repository_of
from memtend_engine.reading.status import is_retired
from memtend_engine.store.age import changed_at
from memtend_engine.store.index_entries import priority_of
from memtend_engine.text.index import Priority

_FRONTIER = 2
_SOURCE_OF_TRUTH = lazy_pattern(r"(?i)sources?[ -]of[ -]truth")
_DOCUMENT_NAME = lazy_pattern(r"(?<![\w./~-])[\w./-]{1,200}\.(?:md|mdx|rst|txt|ya?ml|json|toml|csv)\b")


class Reading(NamedTuple):
    path: str
    why: str
    distrusted: tuple[LedgerRow, ...] = ()


def read_order(snapshot: Snapshot, load: Load) -> list[Reading]:
    """The index, READ FIRST, the newest two ⭐⭐ ACTIVE, the instructions, then the sources of truth."""
    stores = [store for store in snapshot.stores_of(StoreKind.FACTS) if not store.is_subagent]
    memories = [d for store in stores for d in snapshot.memories(store) if priority_of(snapshot, d.path)]
    memories = sorted((d for d in memories if not is_retired(snapshot, d)), key=lambda d: -changed_at(snapshot, d))
    first = [d for d in memories if priority_of(snapshot, d.path) is Priority.READ_FIRST]
    frontier = [d for d in memories if priority_of(snapshot, d.path) is Priority.FRONTIER][:_FRONTIER]
    loaded = [item for item in load.at_start if is_ours(snapshot, item.path) and not item.is_index]
    instructions = [
        item.document
        for item in loaded
        if not item.depth and "rules" not in snapshot.project.short(item.path).split("/")
    ]
    doubted = [row for row in ledger_rows(snapshot) if not row.trusted]
    readings = [
        *(Reading(index.path, "the index") for store in stores if (index := snapshot.index_of(store))),
        *(Reading(d.path, "READ FIRST") for d in first),
        *(Reading(d.path, "newest ACTIVE") for d in frontier),
        *(
            Reading(d.path, "loaded at the start", tuple(row for row in doubted if row.path == d.path))
            for d in instructions
        ),
        *(
            Reading(path, "source of truth")
            for d in (*first, *(i.document for i in loaded))
            for path in _sources(snapshot, d)
        ),
    ]
    once: dict[str, Reading] = {}
    for reading in readings:
        once.setdefault(reading.path, reading)
    return list(once.values())


def _sources(snapshot: Snapshot, document: Document) -> Iterator[str]:
    """Existing files named in a line, or under a heading, that speaks of a source of truth."""
    if not _SOURCE_OF_TRUTH.search(document.text):
        return
    numbers = {n for n, line in enumerate(document.lines, 1) if _SOURCE_OF_TRUTH.search(line)}
    for section in document.sections:
        if section.line in numbers and section.level > 1:
            numbers.update(range(section.line, section.last_line + 1))
    repository, root = repository_of(snapshot), snapshot.project.root
    for name in (name for n in sorted(numbers) for name in _DOCUMENT_NAME.findall(document.line(n))):
        fact = repository.path_fact(document.folder, name)
        near = [path for path in (joined(document.folder, name), joined(root, name)) if snapshot.exists(path)]
        yield from near[:1] or ([joined(root, fact.path)] if fact.exists and fact.path else [])
