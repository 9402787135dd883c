"""Putting memories away in their store's archive folder, and bringing them back. Links follow them both ways."""

from collections import Counter
from collections.abc import Sequence

from memtend_engine.errors import Refusal
from memtend_engine.model import Document, Role, Snapshot, Store, is_within, joined, relative
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.archive_folder import ARCHIVABLE, ARCHIVE_FOLDER, is_archive_folder, is_put_away
from memtend_engine.store.archive_index import archived_neighbours, put_back, take_out
from memtend_engine.store.archive_record import ArchiveRecord, home_of, record_of, with_record, without_record
from memtend_engine.store.former_entry import FormerEntry
from memtend_engine.store.index_edits import add_entry, index_for
from memtend_engine.store.index_entries import entries
from memtend_engine.store.relink import retarget_all
from memtend_engine.text.words import counted, fold


def archive_folder(snapshot: Snapshot, store: Store) -> str:
    """The store's own, if it has one."""
    top = _top(snapshot, store)
    inside = (relative(d.path, top).rpartition("/")[0] for d in snapshot.members(store) if is_within(d.path, top))
    used = Counter(folder.partition("/")[0] for folder in inside if folder)
    return joined(top, next((name for name, _ in used.most_common() if is_archive_folder(name)), ARCHIVE_FOLDER))


def _top(snapshot: Snapshot, store: Store) -> str:
    """A workspace keeps its notes in `memory/`, and a file anywhere else would no longer be found."""
    long_term = snapshot.find(store.index_path)
    is_workspace = long_term and long_term.role is Role.NOTE and store.harness in (None, "openclaw")
    return joined(store.path, "memory") if is_workspace else store.path


def require_archivable(document: Document) -> None:
    is_found_by_name = document.path == document.store.index_path or document.store.harness == "hermes"
    if document.role not in ARCHIVABLE or is_found_by_name:
        raise Refusal(f"{document.label} is not a single memory or page, so it cannot be archived")
    if is_put_away(document):
        raise Refusal(f"{document.label} is archived already")


def archive_memories(edits: Edits, paths: Sequence[str]) -> list[str]:
    """Returns their new paths."""
    edits.settle()
    memories = list({memory.path: memory for memory in map(edits.document, paths)}.values())
    for memory in memories:
        require_archivable(memory)
    former: dict[str, list[FormerEntry]] = {}
    moves: dict[str, str] = {}
    for store in dict.fromkeys(memory.store for memory in memories):
        own = [memory for memory in memories if memory.store == store]
        if (index := index_for(edits, own[0].path)) and not index.problem:
            former.update(take_out(edits, index, [memory.path for memory in own]))
        folder = archive_folder(edits.snapshot, store)
        moves.update(_move(edits, [(memory, joined(folder, memory.file_name)) for memory in own]))
    for memory in memories:
        record = ArchiveRecord(relative(memory.path, memory.store.path), former.get(memory.path, []))
        new = edits.document(moves[memory.path])
        # A symlink's text belongs to another place too.
        if not new.link and (memory.role is Role.MEMORY or record.path != new.file_name):
            edits.write(new.path, with_record(new, record), keep_age=True)
    retarget_all(edits, moves)
    return list(moves.values())


def restore_memories(edits: Edits, paths: Sequence[str]) -> list[str]:
    """Each goes back to its folder, and its entries to their place in the index. Returns their new paths."""
    edits.settle()
    memories = list({memory.path: memory for memory in map(edits.document, paths)}.values())
    for memory in memories:
        if not is_put_away(memory):
            raise Refusal(f"{edits.short(memory.path)} is not in an archive folder")
    moves = _move(edits, [(memory, joined(memory.store.path, home_of(memory))) for memory in memories])
    listed = entries(edits.snapshot)
    neighbours = {s: archived_neighbours(edits.snapshot.members(s)) for s in {memory.store for memory in memories}}
    retarget_all(edits, moves)
    records = {memory.path: record_of(edits.document(moves[memory.path])) for memory in memories}
    for path in moves.values():
        edits.write(path, without_record(edits.document(path)), keep_age=True)
    edits.settle()
    for memory in memories:
        path, record = moves[memory.path], records[memory.path]
        if memory.role is not Role.MEMORY or (memory.path in listed and listed[memory.path].is_own_entry):
            continue
        former = record.entries if record and index_for(edits, path) else []
        placed = [put_back(edits, edits.document(path), entry, neighbours[memory.store]) for entry in former]
        if not any(placed) and (record is None or record.entries):
            add_entry(edits, path)
    return list(moves.values())


def _move(edits: Edits, wanted: list[tuple[Document, str]]) -> dict[str, str]:
    """Move each to its path, or to a numbered one if a name like it is taken."""
    taken = {(d.folder, fold(d.stem)) for d in edits.result().documents.values()}
    moves = {}
    for memory, path in wanted:
        folder, _, name = path.rpartition("/")
        free = edits.free_path(folder, name[:-3]) if (folder, fold(name[:-3])) in taken else path
        edits.move(memory.path, free)
        taken.add((folder, fold(edits.document(free).stem)))
        moves[memory.path] = free
    return moves


def archive_memory(edits: Edits, path: str) -> str:
    return archive_memories(edits, [path])[0]


def unarchive_memory(edits: Edits, path: str) -> str:
    return restore_memories(edits, [path])[0]


def archiving(paths: Sequence[str]) -> Intent:
    return Intent(f"Archive {named(paths)}", lambda edits: archive_memories(edits, paths), kind="archive")


def unarchiving(paths: Sequence[str]) -> Intent:
    return Intent(f"Restore {named(paths)}", lambda edits: restore_memories(edits, paths), kind="restore")


def named(paths: Sequence[str]) -> str:
    return paths[0].rpartition("/")[2] if len(paths) == 1 else counted(len(paths), "memory")
