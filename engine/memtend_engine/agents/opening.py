"""What an agent would not know when it starts: what was cut from its load, what to read first, what to distrust."""

from collections.abc import Iterator

from memtend_engine.agents.remarks import Remark
from memtend_engine.harnesses import DEFAULT_HARNESS
from memtend_engine.instructions.load import index_load, is_ours, loads
from memtend_engine.model import Role, Snapshot
from memtend_engine.reading.status import is_retired
from memtend_engine.store.index_entries import entries, is_limited, pointers_in, priority_of
from memtend_engine.text.index import Priority
from memtend_engine.text.words import counted, digest, listed

_MOST_NAMED = 12


def opening_remarks(snapshot: Snapshot, harness: str) -> Iterator[Remark]:
    indexes = _cut_indexes(snapshot) if harness == DEFAULT_HARNESS else ()
    for text in (*_read_first(snapshot), *indexes, *_cut_instructions(snapshot, harness)):
        yield Remark(digest(text), text)


def _read_first(snapshot: Snapshot) -> Iterator[str]:
    if not any("READ FIRST" in index.text.upper() or "⭐" in index.text for index in snapshot.with_role(Role.INDEX)):
        return
    for path in entries(snapshot):
        memory = snapshot.documents.get(path)
        is_first = memory and not memory.store.agent and priority_of(snapshot, path) is Priority.READ_FIRST
        if memory and is_first and not is_retired(snapshot, memory):
            yield f"{snapshot.project.short(path)} is marked READ FIRST, and is not loaded by itself."


def _cut_indexes(snapshot: Snapshot) -> Iterator[str]:
    for index in snapshot.with_role(Role.INDEX):
        if index.store.agent or not is_limited(index) or not (cut := index_load(index, snapshot.settings).cut):
            continue
        text = f"{snapshot.project.short(index.path)} is too long to load whole, and is cut from line {cut:,} on."
        own = [pointer for pointer in pointers_in(snapshot, index) if pointer.target in snapshot.documents]
        loaded = {pointer.target for pointer in own if pointer.number < cut}
        lost = list(dict.fromkeys(p.target.rpartition("/")[2] for p in own if p.target and p.target not in loaded))
        if lost:
            text += f" That part lists {counted(len(lost), 'memory')}, which `memtend list --query WORDS` finds: "
            text += f"{listed(lost, _MOST_NAMED)}."
        yield text


def _cut_instructions(snapshot: Snapshot, harness: str) -> Iterator[str]:
    for item in loads(snapshot)[harness][0].at_start:
        if item.cut and not item.is_index and is_ours(snapshot, item.path):
            yield f"{snapshot.project.short(item.path)} is too long to load whole: {item.loss}."


def has_ledger(snapshot: Snapshot) -> bool:
    from memtend_engine.reading.status_table import ledger_hosts, tables

    return any(tables(host) for host in ledger_hosts(snapshot))


def distrusted_rows(snapshot: Snapshot) -> Iterator[Remark]:
    """`snapshot` has git's evidence."""
    from memtend_engine.features.ledger.rows import ledger_rows

    for row in ledger_rows(snapshot):
        if not row.trusted and row.faults:
            place = f"{snapshot.project.short(row.path)}:{row.line}"
            text = f"the status row “{row.subject}” cannot be trusted: {'; '.join(row.reasons)}."
            yield Remark(digest(row.path, text), f"{place}: {text}")
