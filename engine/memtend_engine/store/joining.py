"""Moving all of one store's memories into another, and making one index of the two."""

from memtend_engine.errors import Refusal
from memtend_engine.model import Document, Role, Store, is_within, relative
from memtend_engine.plans import Edits
from memtend_engine.store.index_edits import has_entry, remove_entries
from memtend_engine.store.relink import retarget_all, retarget_links
from memtend_engine.store.resolving import path_like, resolver
from memtend_engine.text.frontmatter import set_field
from memtend_engine.text.index import LineKind
from memtend_engine.text.lines import append_block, splice
from memtend_engine.text.words import fold, listed


def join_stores(edits: Edits, source: Store, target: Store) -> int:
    """Links follow, and a file whose name is taken gets a number. Returns how many moved, which no exact copy does."""
    _require_no_links_into(edits, source)
    if left := sorted(relative(path, source.path) for path in edits.snapshot.present if is_within(path, source.path)):
        edits.note(f"Only Markdown moves, so links to {listed(left, 6)} break until you copy what they name.")
    memories = [document for document in edits.snapshot.members(source) if document.path != source.index_path]
    places = dict(_make_way(edits, memory, target) for memory in memories)
    gained = sum(places.values())
    edits.settle()
    if edits.find(source.index_path):
        places[source.index_path] = not edits.find(target.index_path)
    moves = {path: target.path + path.removeprefix(source.path) for path in places}
    moves |= {source.index_path: target.index_path} if source.index_path in places else {}
    for path in filter(places.get, places):
        role = Role.INDEX if path == source.index_path else edits.document(path).role
        edits.move(path, moves[path], role=Role.MEMORY if role is Role.NOTE else role, store=target)
    retarget_all(edits, moves)
    if index := edits.find(source.index_path):
        _merge_index(edits, index, edits.document(target.index_path))
    for path in filter(edits.find, places):
        edits.delete(path)
    return gained


def _require_no_links_into(edits: Edits, source: Store) -> None:
    """A symlink reads like a copy, but would lead nowhere once its file has moved."""
    for name, path in edits.snapshot.aliases.items():
        document = edits.find(path)
        if document and document.store == source and name != document.real and not is_within(name, source.path):
            raise Refusal(
                f"{edits.short(name)} is a symlink to {edits.short(path)}, and would break if that moved. "
                "Remove the link, then move the store"
            )


def _make_way(edits: Edits, memory: Document, target: Store) -> tuple[str, bool]:
    """Give a memory a name that is free in both stores. Returns its path, and whether the target lacks it."""
    source = memory.store
    there = target.path + memory.path.removeprefix(source.path)
    twin = edits.find(there)
    if twin and twin.path == there and not twin.link and twin.raw == memory.raw and not memory.read_error:
        if has_entry(edits, there):
            remove_entries(edits, memory.path)
        return memory.path, False
    folder = there.rpartition("/")[0]
    taken = {fold(d.stem) for d in edits.snapshot.members(target) if d.folder == folder}
    if twin:
        taken.add(fold(memory.stem))
    if fold(memory.stem) not in taken:
        return memory.path, True
    numbered = (f"{memory.stem}-{n}" for n in range(2, len(edits.snapshot.documents) + 3))
    stem = next(s for s in numbered if fold(s) not in taken and not edits.exists(f"{memory.folder}/{s}.md"))
    path = f"{memory.folder}/{stem}.md"
    edits.move(memory.path, path)
    if not memory.problem and resolver(edits.snapshot).find_name(target, memory.header.get("name")) == there:
        edits.write(path, set_field(edits.text(path), "name", stem), keep_age=True)
    retarget_links(edits, memory.path, path)
    edits.note(f"{memory.file_name} is taken, so the stranded one becomes {stem}.md.")
    return path, True


def _merge_index(edits: Edits, theirs: Document, ours: Document) -> None:
    """A second title goes, or becomes a heading if it says something more."""
    resolve, have = resolver(edits.snapshot).resolve, set(ours.lines)
    outward = [
        (link.target_start, link.target_end, path_like(edits, theirs, ours, link, path, path))
        for link in theirs.links
        if link.kind == "markdown" and (path := resolve(theirs, link)) and not is_within(path, theirs.store.path)
    ]
    titles = {word for text in have if text.startswith("# ") for word in text.casefold().split()}
    kept = []
    for line in theirs.with_text(splice(theirs.text, outward)).index_lines[theirs.header.last_line :]:
        if titles and line.kind is LineKind.HEADING and line.text.startswith("# "):
            kept += [f"#{line.text}"] * bool({*line.text.casefold().split()} - titles - {"memory", "index"})
        elif line.kind is not LineKind.ENTRY or line.text not in have:
            kept.append(line.text)
    if block := "\n".join(kept).strip("\n"):
        continues_list = block.startswith("- ") and ours.lines and ours.lines[-1].startswith("- ")
        merged = ours.text.removesuffix("\n") + f"\n{block}\n" if continues_list else append_block(ours.text, block)
        edits.write(ours.path, merged)
