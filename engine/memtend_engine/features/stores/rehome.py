"""Merging one store of facts into another."""

from memtend_engine.errors import Refusal
from memtend_engine.model import Document, Role, Store, StoreKind, is_within, relative
from memtend_engine.model.evidence import StoreOwners
from memtend_engine.plans import Edits
from memtend_engine.store.index_edits import has_entry, remove_entries
from memtend_engine.store.relink import retarget_links
from memtend_engine.store.resolving import resolver
from memtend_engine.text.frontmatter import set_field
from memtend_engine.text.index import LineKind
from memtend_engine.text.lines import append_block
from memtend_engine.text.words import counted, fold, listed


def rehome(edits: Edits, source_path: str, target: Store) -> None:
    """A file whose name is taken gets a number, and its links follow. An exact copy is not moved twice."""
    snapshot = edits.snapshot
    source = next((store for store in snapshot.stores if store.path == source_path), None)
    known = snapshot.evidence(StoreOwners)
    owners = known.by_store.get(source_path) if known else None
    if source is None:
        raise Refusal(f"{edits.short(source_path)} holds no memories")
    if source.read_only or not (owners or source.kind is StoreKind.FACTS):
        raise Refusal(f"{edits.short(source_path)} is not a store of memories")
    if source.path == target.path:
        raise Refusal(f"{edits.short(source_path)} is already the store of {snapshot.project.name}")
    _require_no_links_into(edits, source)
    edits.open(target.path)
    if owners and owners.living:
        edits.note(f"{owners.living[0]} still exists, and will be left without these memories.")
    memories = [document for document in snapshot.members(source) if document.path != source.index_path]
    places = [_make_way(edits, memory, target) for memory in memories]
    for path in filter(None, places):
        edits.move(path, target.path + path.removeprefix(source.path), role=Role.MEMORY, store=target)
    if edits.find(source.index_path):
        _merge_index(edits, source, target)
    if left := sorted(relative(path, source.path) for path in snapshot.present if is_within(path, source.path)):
        edits.note(f"Only Markdown moves, so links to {listed(left, 6)} break until you copy what they name.")
    edits.note(f"{snapshot.project.name} gains {counted(sum(map(bool, places)), 'memory')}.")


def _require_no_links_into(edits: Edits, source: Store) -> None:
    """A symlink reads like a copy, but would lead nowhere once its file has moved."""
    for name, path in edits.snapshot.aliases.items():
        document = edits.find(path)
        if document and document.store == source and name != document.real and not is_within(name, source.path):
            raise Refusal(
                f"{edits.short(name)} is a symlink to {edits.short(path)}, and would break if that moved. "
                "Remove the link, then rehome the store"
            )


def _make_way(edits: Edits, memory: Document, target: Store) -> str | None:
    """Give a memory a name that is free in both stores. Returns its path, or None if the target has it already."""
    source = memory.store
    there = target.path + memory.path.removeprefix(source.path)
    twin = edits.find(there)
    if twin and twin.path == there and not twin.link and twin.raw == memory.raw and not memory.read_error:
        if has_entry(edits, there):
            remove_entries(edits, memory.path)
        edits.delete(memory.path)
        return None
    folder = there.rpartition("/")[0]
    taken = {fold(d.stem) for d in edits.snapshot.members(target) if d.folder == folder}
    if twin:
        taken.add(fold(memory.stem))
    if fold(memory.stem) not in taken:
        return memory.path
    numbered = (f"{memory.stem}-{n}" for n in range(2, len(edits.snapshot.documents) + 3))
    stem = next(s for s in numbered if fold(s) not in taken and not edits.exists(f"{memory.folder}/{s}.md"))
    path = f"{memory.folder}/{stem}.md"
    edits.move(memory.path, path)
    if not memory.problem and resolver(edits.snapshot).find_name(target, memory.header.get("name")) == there:
        edits.write(path, set_field(edits.text(path), "name", stem), keep_age=True)
    retarget_links(edits, memory.path, path)
    edits.note(f"{memory.file_name} is taken, so the stranded one becomes {stem}.md.")
    return path


def _merge_index(edits: Edits, source: Store, target: Store) -> None:
    if not edits.find(target.index_path):
        edits.move(source.index_path, target.index_path, role=Role.INDEX, store=target)
        return
    ours, theirs = edits.document(target.index_path), edits.document(source.index_path)
    have = set(ours.lines)
    lines = theirs.index_lines[theirs.header.last_line :]
    kept = [
        line.text
        for line in lines
        if line.text not in have
        or not (line.kind is LineKind.ENTRY or (line.kind is LineKind.HEADING and line.text[1] == " "))
    ]
    if block := "\n".join(kept).strip("\n"):
        continues_list = block.startswith("- ") and ours.lines and ours.lines[-1].startswith("- ")
        merged = ours.text.removesuffix("\n") + f"\n{block}\n" if continues_list else append_block(ours.text, block)
        edits.write(ours.path, merged)
    edits.delete(theirs.path)
