import re
from collections.abc import Iterator
from functools import partial

from memtend_engine.model import Document, Edits, Finding, Intent, Role, Rule, Severity, Snapshot
from memtend_engine.store.entries import entries, indexed
from memtend_engine.store.index_edits import add_entry, has_entry
from memtend_engine.store.memory_edits import deletion
from memtend_engine.store.resolver import cited_by
from memtend_engine.store.status import is_retired
from memtend_engine.text.words import listed

_URGENT = re.compile(r"CRITICAL|MANDATORY|IMPORTANT|NEVER|ALWAYS|⭐|🚨")


def check(snapshot: Snapshot) -> Iterator[Finding]:
    reached = indexed(snapshot)
    for memory in snapshot.with_role(Role.MEMORY):
        if memory.path in reached or memory.stem.lower() == "readme":
            continue
        if snapshot.index_of(memory.store) and snapshot.require(memory.store.index_path).problem:
            continue
        add = Intent(f"Add {memory.file_name} to the index", partial(_add, path=memory.path))
        finding = Finding(
            memory.path,
            1,
            memory.file_name,
            "has no line in the index",
            (add, deletion(memory.path)),
            about=f"{memory.name} {memory.description}",
            cause="have no line in the index",
        )
        yield _graded(snapshot, memory, finding)


def _graded(snapshot: Snapshot, memory: Document, finding: Finding) -> Finding:
    if is_retired(snapshot, memory):
        message = "is archived, and not in the index"
        return finding._replace(severity=Severity.NOTE, message=message, cause="are archived, and not in the index")
    if urgent := _URGENT.search(f"{memory.name} {memory.description}"):
        finding = finding._replace(message=f"says {urgent[0]}, but has no line in the index", weight=2)
    citers = [c for c in cited_by(snapshot).get(memory.path, ()) if snapshot.documents[c].store == memory.store]
    if memory.folder in entries(snapshot):
        citers.append(memory.folder)
    if not citers:
        return finding
    return finding._replace(
        severity=Severity.NOTE,
        message=f"is reached only through {listed([citer.rpartition('/')[2] for citer in citers], 2)}",
        cause="are reached only through other memories",
    )


def _add(edits: Edits, path: str) -> None:
    if not has_entry(edits, path):
        add_entry(edits, path)


RULE = Rule(
    "not-indexed",
    Severity.WARNING,
    harm=70,
    summary="The index does not reach a memory",
    why="Only the index loads at start, so the agent does not know that this memory exists.",
    check=check,
)
