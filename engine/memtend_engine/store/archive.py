"""Putting memories away in an archive folder and bringing them back. Links and index entries follow both ways."""

from collections import Counter
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from functools import partial

from memtend_engine.errors import Refusal
from memtend_engine.model import Document, Role, Snapshot, Store, StoreKind, is_within, joined, path_from, relative
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.archive_record import (
    ArchiveRecord,
    FormerEntry,
    described,
    digest,
    home_of,
    record_of,
    with_record,
    without_archived,
    without_record,
)
from memtend_engine.store.customs import ARCHIVABLE, ARCHIVE_FOLDER, habits, is_archive_folder, is_put_away
from memtend_engine.store.index_edits import Placed, add_entry
from memtend_engine.store.index_entries import entries, pointers
from memtend_engine.store.projections import rebased
from memtend_engine.store.relink import retarget_all
from memtend_engine.store.resolving import resolver, wiki_name
from memtend_engine.text.frontmatter import new_header
from memtend_engine.text.index import LIST_ITEM, IndexLine, LineKind, parse_index
from memtend_engine.text.index_lines import Cut, block_end, emptied_headings, entry_end, indent, without_emptied
from memtend_engine.text.lines import insert_lines, join_like, margin, splice
from memtend_engine.text.links import quote_target
from memtend_engine.text.words import counted, fold

_MOST_BLANKS = 100
_LONGEST_STEM = 55
_SKIPPED = (LineKind.BLANK, LineKind.WRAPPED)
Neighbours = dict[str, FormerEntry]
"""The entries that are out of an index, by their key."""
_Key = Callable[[IndexLine], str]


def _key(snapshot: Snapshot, index: Document, line: IndexLine) -> str:
    if not line.entries:
        return digest(line.text)
    memory = snapshot.find(resolver(snapshot).resolve(index, line.links[0]) or "")
    return home_of(memory) if memory and memory.store == index.store else digest(line.links[0].target)


def archived_neighbours(snapshot: Snapshot, index: Document) -> tuple[Neighbours, Neighbours]:
    """The entries that are out of this index or topic page, and its headings that are."""
    page = _page(index, index.store)
    records = ((memory, record) for memory in snapshot.members(index.store) if (record := record_of(memory)))
    own = [(memory, entry) for memory, record in records for entry in record.entries if entry.page == page]
    headings = {digest(entry.lines[0]): entry for _, entry in own if entry.is_heading}
    return {home_of(memory): entry for memory, entry in own if not entry.is_heading}, headings


def _page(index: Document, store: Store) -> str:
    if index.store != store:
        return path_from(store.path, index.path)
    return relative(index.path, index.store.path) if index.is_topic_page else ""


def take_out(edits: Edits, index: Document, store: Store, paths: Collection[str]) -> dict[str, list[FormerEntry]]:
    """Remove the entries of these memories of `store` in one pass, and say for each what and where they were."""
    resolve, key = resolver(edits.snapshot).resolve, partial(_key, edits.snapshot, index)
    archived, headings = archived_neighbours(edits.snapshot, index)
    earlier = {name: entry for name, entry in archived.items() if not entry.left_a_line}
    sharing = [entry for entry in archived.values() if entry.peers]
    taken: dict[str, list[FormerEntry]] = {}
    page = _page(index, store)

    def remember(lines: tuple[IndexLine, ...], placed: Placed, cut: Cut) -> None:
        n, entry = placed
        above = next((m for m in range(n - 1, -1, -1) if _is_anchor(lines[m], lines[n])), None)
        below = next((line for line in lines[cut.end :] if _is_anchor(line, lines[n])), None)
        blanks = next((count for count in range(n) if lines[n - 1 - count].kind is not LineKind.BLANK), n)
        after = _last_before(earlier, key(lines[n]))
        blanks -= _blanks(_chain(earlier, after or "", ()))
        former = described(lines, n, entry, cut, key)._replace(
            after=after or ("" if above is None else key(lines[above])),
            before=key(below) if below else "",
            blanks=-1 if cut.first < n else max(blanks, 0),
            page=page,
        )
        # Those that left the line earlier know who else was on it.
        present = {key(entry), *former.peers}
        if fuller := max((e for e in sharing if present < {*e.peers}), key=lambda e: len(e.peers), default=None):
            former = former._replace(peers=fuller.peers, partings=fuller.partings, has_ending=fuller.has_ending)
        if former.peers:
            sharing.append(former)
        taken.setdefault(resolve(index, entry.links[0]) or "", []).insert(0, former)

    kept = without_archived(edits.snapshot, index, paths, remember)
    texts = [line.text for line in kept]
    for n, gone in emptied_headings(index.index_lines, kept):
        around = [(m, digest(line.text)) for m, line in enumerate(kept) if line.kind is LineKind.HEADING]
        after = _last_before(headings, digest(texts[n])) or next((name for m, name in around[::-1] if m < n), "")
        before = next((name for m, name in around if m > n), "")
        former = FormerEntry(texts[n : gone.stop], after, before, n - gone.start, page=page)
        holders = (own for own in taken.values() if own[0].after == digest(texts[n]))
        next(holders, next(iter(taken.values()))).append(former)
    edits.write(index.path, join_like(index.text, [line.text for line in without_emptied(index.index_lines, kept)]))
    return taken


def _put_heading_back(edits: Edits, path: str, name: str, headings: Neighbours) -> None:
    """If it is out, and after the heading that it stood under, if that is out too."""
    present = {digest(line.text) for line in edits.document(path).index_lines if line.kind is LineKind.HEADING}
    if not (chain := _chain(headings, name, present)):
        return
    former, level = chain[0], len(chain[0].lines[0].split()[0])
    if parent := next((other for other in chain if len(other.lines[0].split()[0]) < level), None):
        _put_heading_back(edits, path, digest(parent.lines[0]), headings)
    index = edits.document(path)
    places = {digest(line.text): n for n, line in enumerate(index.index_lines) if line.kind is LineKind.HEADING}
    above = places.get(_chain(headings, name, places)[-1].after, places.get(former.before, len(index.lines)) - 1)
    at = min((n for n in places.values() if n > above), default=len(index.lines))
    while at and not index.lines[at - 1].strip():
        at -= 1
    edits.write(path, insert_lines(index.text, at + 1, [*[""] * min(former.blanks, _MOST_BLANKS), *former.lines]))


def _is_anchor(line: IndexLine, entry: IndexLine) -> bool:
    return line.kind not in _SKIPPED and indent(line) <= indent(entry)


def _last_before(earlier: Neighbours, key: str) -> str | None:
    """The entry that stood just above, if it was archived earlier. So the order holds whichever comes back first."""
    above = {name: entry for name, entry in earlier.items() if entry.before == key}
    passed = {entry.after for entry in above.values()}
    return next((name for name in above if name not in passed), None)


def _chain(neighbours: Neighbours, key: str, present: Container[str]) -> list[FormerEntry]:
    """The archived entry `key`, and those that stood in a row above it."""
    chain: dict[str, FormerEntry] = {}
    while key in neighbours and key not in present and key not in chain:
        chain[key] = neighbours[key]
        key = chain[key].after
    return list(chain.values())


def _blanks(entries: list[FormerEntry]) -> int:
    """The blank lines that they left behind."""
    return sum(max(entry.blanks, 0) for entry in entries)


def put_back(
    edits: Edits, memory: Document, former: FormerEntry, out: Mapping[str, tuple[Neighbours, Neighbours]]
) -> bool:
    """False if it has no place any more. `edits.snapshot` must have the memory where it is now."""
    path = joined(memory.store.path, former.page)
    path = path if path in out or not is_within(path, memory.store.path) else memory.store.index_path
    first = parse_index(former.lines[0] or " ")[0]
    if not first.entries or path not in out:
        return False
    neighbours, headings = out[path]
    _put_heading_back(edits, path, [former, *_chain(neighbours, former.after, ())][-1].after, headings)
    index = edits.document(path)
    key, lines, texts = partial(_key, edits.snapshot, index), index.index_lines, list(index.lines)
    own = [_leading_to(edits, index, first, memory), *former.lines[1:]]
    stub = _find(texts, former.stub)
    nested = _find([*map(key, lines)], former.nested) if former.nested else None
    if nested is not None:
        for n in range(nested, nested + len(former.nested)):
            texts[n] = " " * former.dedented + texts[n]
    if shared := _rejoined(lines, own[0], home_of(memory), former, key):
        n, text = shared
        texts[n] = text
        texts[entry_end(lines, n) : entry_end(lines, n) + (stub == entry_end(lines, n))] = own[1:]
    elif stub is not None:
        texts[stub : stub + 1] = own
    elif (at := _place(lines, first, former, neighbours, key) if nested is None else nested) is None:
        return False
    else:
        texts[at:at] = [""] * (former.blanks < 0 and at > 0 and bool(texts[at - 1].strip())) + own
        if former.blanks < 0 and at > 0 and not texts[at - 1].strip() and at + len(own) < len(texts):
            texts.insert(at + len(own), "")
    edits.write(index.path, join_like(index.text, texts))
    return True


def _find(items: list[str], run: Sequence[str]) -> int | None:
    return next((n for n in range(len(items)) if items[n : n + len(run)] == [*run]), None) if run else None


def _leading_to(edits: Edits, index: Document, entry: IndexLine, memory: Document) -> str:
    """The memory may come back under another name."""
    first = entry.links[0]
    if resolver(edits.snapshot).resolve(index, first) == memory.path:
        return entry.text
    is_path = first.kind == "markdown"
    target = quote_target(path_from(index.folder, memory.path)) if is_path else wiki_name(edits, index, memory)
    own = (link for link in entry.links if link.target == first.target)
    return splice(entry.text, [(link.target_start, link.target_end, target) for link in own])


def _rejoined(
    lines: tuple[IndexLine, ...], text: str, own_key: str, former: FormerEntry, key: _Key
) -> tuple[int, str] | None:
    """The line where its peers are, with the entry `text` among them. None if that would drop any of its words."""
    peers = list(former.peers)
    if own_key not in peers:
        return None
    own, (start, end) = peers.index(own_key), _span(parse_index(text)[0], former.has_ending)
    said_of_all = (LIST_ITEM.sub("", text[:start], count=1), text[end:].strip())
    for n, line in enumerate(lines):
        present = {peers.index(name): part for part in line.entries or (line,) if (name := key(part)) in peers}
        if not present or own in present or line.is_row or not all(words in line.text for words in said_of_all):
            continue
        following = min((position for position in present if position > own), default=None)
        nearest = max(present) if following is None else following
        part = line.parts[0] if line.parts and own == 0 else present[nearest]
        span = (part.start, part.end) if line.parts else _span(line, former.has_ending)
        if following is None:
            return n, splice(line.text, [(span[1], span[1], former.partings[nearest] + text[start:end])])
        return n, splice(line.text, [(span[0], span[0], text[start:end] + former.partings[own])])
    return None


def _span(line: IndexLine, has_ending: bool) -> tuple[int, int]:
    """The columns of a lone entry, less its label and ending. A label shows only where a second entry follows."""
    parts = parse_index(f"{line.text} · [](_.md)")[0].parts
    start, end = parts[0].start if parts else line.start, len(line.text.rstrip())
    if has_ending and line.links:
        end = len(line.text) - len(line.text[line.links[0].end :].lstrip("*_`"))
    return start, end


def _place(
    lines: tuple[IndexLine, ...], entry: IndexLine, former: FormerEntry, neighbours: Neighbours, key: _Key
) -> int | None:
    """Below the nearest neighbour above that is in the index, else above the one below, else at the list's end."""
    places: dict[str, list[int]] = {}
    for n, line in enumerate(lines):
        for part in () if line.kind in _SKIPPED else line.entries or (line,):
            places.setdefault(key(part), []).append(n)
            if part.entries and part.links[0].kind != "markdown":  # as version 1 knew it
                places.setdefault(digest(part.links[0].target), []).append(n)
    for name, other in neighbours.items():
        if peer := next((peer for peer in other.peers if peer in places), None):
            places.setdefault(name, places[peer])
    below = places.get(former.before, [len(lines)])[0]
    chain = [former, *_chain(neighbours, former.after, places)]
    top = chain[-1]
    if top.after in places:
        above = max((n for n in places[top.after] if n < below), default=places[top.after][0])
        is_child = margin(entry.text) > margin(lines[above].text)
        at = entry_end(lines, above) if is_child else block_end(lines, above)
    elif not top.after:
        at = 0
    elif former.before in places:
        return below
    else:
        peers = [n for n, line in enumerate(lines) if line.entries and line.is_row == entry.is_row and not indent(line)]
        return block_end(lines, peers[-1]) if peers else None
    for _ in range(min(_blanks(chain), len(lines))):
        at += at < len(lines) and lines[at].kind is LineKind.BLANK
    return at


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


def _indexes_beside(snapshot: Snapshot, store: Store) -> list[Document]:
    """Those of the project's other stores of facts, which may list this one's memories too."""
    others = (s for s in snapshot.stores_of(StoreKind.FACTS) if s != store and not (s.read_only or s.is_inherited))
    return [index for other in others for index in snapshot.indexes_of(other)] if store.kind is StoreKind.FACTS else []


def archive_memories(edits: Edits, paths: Sequence[str], into: str = "") -> list[str]:
    """Returns their new paths. `into` is the memory that they were merged into."""
    edits.settle()
    memories = list({memory.path: memory for memory in map(edits.document, paths)}.values())
    for memory in memories:
        require_archivable(memory)
    former: dict[str, list[FormerEntry]] = {}
    moves: dict[str, str] = {}
    for store in dict.fromkeys(memory.store for memory in memories):
        own = [memory for memory in memories if memory.store == store]
        going = {memory.path for memory in own}
        listing = {p.index_path for p in pointers(edits.snapshot) if p.is_own_entry and p.target in going}
        others = (index for index in _indexes_beside(edits.snapshot, store) if index.path in listing)
        for index in (*edits.snapshot.indexes_of(store), *others):
            for path, taken in take_out(edits, edits.document(index.path), store, going).items():
                former.setdefault(path, []).extend(taken)
        folder = archive_folder(edits.snapshot, store)
        moves.update(_move(edits, [(memory, joined(folder, memory.file_name)) for memory in own]))
    for memory in memories:
        store_path = memory.store.path
        heir = into and path_from(store_path, into)
        record = ArchiveRecord(relative(memory.path, store_path), former.get(memory.path, []), heir)
        new = edits.document(moves[memory.path])
        # A symlink's text belongs to another place too.
        if not new.link and (memory.role is Role.MEMORY or into or record.path != new.file_name):
            edits.write(new.path, with_record(new, record), keep_age=True)
    retarget_all(edits, moves)
    return list(moves.values())


def keep_former(edits: Edits, document: Document, text: str, description: str = "", tag: str = "") -> None:
    """Put text that `document` is about to lose in the archive, as a memory of its own that can return beside it."""
    store = document.store
    if document.role not in ARCHIVABLE or store.harness == "hermes":
        edits.note(f"{document.label} has no archive, so only undo brings its former text back.")
        return
    folder = archive_folder(edits.snapshot, store)
    path = edits.free_path(folder, f"{document.stem[:_LONGEST_STEM]}-former{tag}")
    name = path.rpartition("/")[2]
    summary = f"Former text of {document.file_name}" + (description and f": {description}")
    header = new_header(
        name[:-3], summary, document.type or "reference", nested=habits(edits.snapshot, store).nested_type
    )
    body = rebased(text, document.folder, folder).strip("\n")
    home = path_from(store.path, joined(_top(edits.snapshot, store), name))
    record = ArchiveRecord(home, [], relative(document.path, store.path))
    edits.create(path, with_record(document.with_text(f"{header}\n{body}\n"), record), document.role, store)


def restore_memories(edits: Edits, paths: Sequence[str]) -> list[str]:
    """Each goes back to its folder, and its entries to their place in the index. Returns their new paths."""
    edits.settle()
    memories = list({memory.path: memory for memory in map(edits.document, paths)}.values())
    for memory in memories:
        if not is_put_away(memory):
            raise Refusal(f"{edits.short(memory.path)} is not in an archive folder")
    moves = _move(edits, [(memory, joined(memory.store.path, home_of(memory))) for memory in memories])
    listed = entries(edits.snapshot)
    snapshot, stores = edits.snapshot, {memory.store for memory in memories}
    indexes = (index for s in stores for index in (*snapshot.indexes_of(s), *_indexes_beside(snapshot, s)))
    out = {index.path: archived_neighbours(edits.snapshot, index) for index in indexes}
    retarget_all(edits, moves)
    records = {memory.path: record_of(edits.document(moves[memory.path])) for memory in memories}
    for path in moves.values():
        edits.write(path, without_record(edits.document(path)), keep_age=True)
    edits.settle()
    for memory in memories:
        path, record = moves[memory.path], records[memory.path]
        if memory.role is not Role.MEMORY or (memory.path in listed and listed[memory.path].is_own_entry):
            continue
        former = record.entries if record else []
        placed = [put_back(edits, edits.document(path), entry, out) for entry in former]
        if not any(placed) and (record is None or record.entries or record.into):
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
