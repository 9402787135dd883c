"""Keeping links true when the file they lead to moves, is renamed or is merged away."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.harnesses.imports import as_import, import_path, imports_in
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role, Snapshot, Store, joined, path_from, relative
from memtend_engine.model.evidence import Symlinks
from memtend_engine.plans import Edits
from memtend_engine.store.archive_record import ArchiveRecord, FormerEntry, home_of, record_of, with_record
from memtend_engine.store.customs import is_put_away
from memtend_engine.store.index_entries import pointers, title_of
from memtend_engine.store.resolving import (
    NOT_IN_WIKI_LINK,
    candidate_paths,
    edges,
    files_naming,
    note_mentions,
    path_like,
    placed_links,
    resolver,
    wiki_name,
)
from memtend_engine.text.code import without_blocks
from memtend_engine.text.frontmatter import Header, parse_header
from memtend_engine.text.index import STARS, parse_index
from memtend_engine.text.lines import Replacement, splice
from memtend_engine.text.links import MENTION, Link, find_links, link_definitions, quote_target, unquote_target
from memtend_engine.text.words import fold


class _Move(NamedTuple):
    """`is_merge` where the old file is still there, about to be deleted."""

    old: Document
    new: Document
    is_merge: bool


_Moves = Mapping[str, _Move]
"""By the old path."""


def retarget_links(edits: Edits, old_path: str, new_path: str) -> None:
    """Point every link to `old_path` at `new_path`. Call it after a move, or before deleting the old file.

    Labels, anchors and each link's own style stay. If the old file is still there, so are its own
    index entries, which go when it does. With equal paths, links follow a change of `name`.
    """
    retarget_all(edits, {old_path: new_path})


def retarget_all(edits: Edits, new_paths: Mapping[str, str]) -> None:
    """The same for files that moved together, and may link to each other."""
    moves = {
        old.path: _Move(old, new, old.path != new.path and edits.find(old.path) is not None)
        for old_path, new_path in new_paths.items()
        if (old := edits.snapshot.find(old_path)) and (new := edits.find(new_path))
    }
    # The links of a moved file were written for where it used to be.
    origins = {new.path: old for old, new, is_merge in moves.values() if not is_merge and old.path != new.path}
    for path in _sources(edits, moves):
        source = edits.find(path)
        if source is None or source.problem or (path in moves and moves[path].is_merge):
            continue
        _write(edits, source, splice(source.text, _changes(edits, source, origins.get(path, source), moves)))
    _follow_in_archives(edits, moves)
    _repoint_symlinks(edits, moves)
    for old, new, _ in moves.values():
        if old.path != new.path:
            note_mentions(edits, old, new)


@remembered
def _departed(snapshot: Snapshot) -> dict[str, Document]:
    """The archived memories, by the path that each has left."""
    return {joined(d.store.path, home_of(d)): d for d in snapshot.documents.values() if is_put_away(d)}


def whereabouts(snapshot: Snapshot, path: str) -> Document | None:
    """The file at `path`, or else the one that it was merged into, or else itself in the archive."""
    passed = {}
    while not (found := snapshot.find(path)) and path not in passed and (gone := _departed(snapshot).get(path)):
        passed[path] = gone
        if (record := record_of(gone)) and record.into:
            path = joined(gone.store.path, record.into)
    return found or next(reversed(passed.values()), None)


def caught_up(edits: Edits, source: Document, text: str) -> str:
    """Text for `source`, with its links as they would be had it stood there when memories were merged or archived."""
    source = source.with_text(text)
    return splice(text, _apart([change for link in find_links(text) for change in catching_up(edits, source, link)]))


def catching_up(edits: Edits, source: Document, link: Link) -> Iterator[Replacement]:
    """The change of its target comes first."""
    snapshot = edits.snapshot
    if target := resolver(snapshot).resolve(source, link):
        # A name still finds a merged memory in the archive.
        found = snapshot.find(target) if link.kind != "markdown" else None
        record = record_of(found) if found else None
        places = [joined(found.store.path, home_of(found))] if found and record and record.into else []
    elif link.kind == "markdown":
        places = [*candidate_paths(snapshot.project, source, link)]
    else:
        places = [joined(source.store.path, f"{link.target.removesuffix('.md')}.md")]
    was = next((path for path in places if path in _departed(snapshot)), "")
    if new := whereabouts(snapshot, was):
        old = replace(_departed(snapshot)[was], path=was)
        if link.kind == "markdown":
            yield link.target_start, link.target_end, path_like(edits, source, source, link, was, new.path)
            yield from _label_change(source, link, old, new)
        else:
            yield link.target_start, link.target_end, _name_like(edits, source, link, old, new)


def _changes(edits: Edits, source: Document, origin: Document, moves: _Moves) -> list[Replacement]:
    links, imports = _link_changes(edits, source, origin, moves), _import_changes(edits, source, moves)
    return _apart([*links, *imports, *_mention_changes(edits, source, moves)])


def _follow_in_archives(edits: Edits, moves: _Moves) -> None:
    """The entries that archived memories keep are index lines too, and name their neighbours by path."""
    arrivals = {move.new.path: move for move in moves.values() if not move.is_merge}
    homes = {path: _new_home(move) for path, move in arrivals.items()}
    renamed: dict[Store, dict[str, str]] = {}
    for path, (old, new, _) in arrivals.items():
        if old.store == new.store and home_of(old) != homes[path]:
            renamed.setdefault(old.store, {})[home_of(old)] = homes[path]
    for path in dict.fromkeys([*_with_records(edits.snapshot), *arrivals]):
        memory = edits.find(path)
        if not memory or memory.problem or not (record := record_of(memory)):
            continue
        keys, index = renamed.get(memory.store, {}), edits.find(memory.store.index_path)
        if index and not index.problem and (keys or path in arrivals or _cites_others(memory)):
            entries = [_followed_entry(edits, index, e, moves, arrivals.get(path), keys) for e in record.entries]
        else:
            entries = record.entries
        followed = ArchiveRecord(homes.get(path, record.path), entries, keys.get(record.into, record.into))
        if followed != record:
            _write(edits, memory, with_record(memory, followed))


def _new_home(move: _Move) -> str:
    old, new, _ = move
    if is_put_away(old) and is_put_away(new) and old.file_name != new.file_name:
        return home_of(old).removesuffix(home_of(old).rpartition("/")[2]) + new.file_name
    return home_of(new)


@remembered
def _with_records(snapshot: Snapshot) -> list[str]:
    return [path for path, document in snapshot.documents.items() if is_put_away(document) and record_of(document)]


@remembered
def _cites_others(memory: Document) -> bool:
    record = record_of(memory)
    texts = ["\n".join(entry.lines) for entry in record.entries] if record else []
    return any(text.count(".md") > 1 or "[[" in text or "@" in text or text.count("](") > 1 for text in texts)


def _followed_entry(
    edits: Edits, index: Document, entry: FormerEntry, moves: _Moves, own_move: _Move | None, keys: Mapping[str, str]
) -> FormerEntry:
    def followed(lines: Sequence[str], own: Link | None) -> Sequence[str]:
        source = index.with_text("\n".join(lines))
        changes = _changes(edits, source, source, moves)
        if own:  # its target is set when it comes back
            changes = [change for change in changes if not own.start <= change[0] < own.end]
            if own_move and is_put_away(own_move.old) and is_put_away(own_move.new):
                changes += _label_change(source, own, own_move.old, own_move.new)
        return splice(source.text, _apart(changes)).split("\n") if changes else lines

    def renamed(names: Sequence[str]) -> Sequence[str]:
        return [keys.get(name, name) for name in names] if any(name in keys for name in names) else names

    after, before, page = renamed([entry.after, entry.before, entry.page])
    return entry._replace(
        lines=followed(entry.lines, next(iter(parse_index(entry.lines[0] or " ")[0].links), None)),
        stub=entry.stub and followed(entry.stub, None),
        after=after,
        before=before,
        page=page,
        peers=renamed(entry.peers),
        nested=renamed(entry.nested),
    )


def _write(edits: Edits, source: Document, text: str) -> None:
    if text == source.text:
        return
    if source.store.read_only:
        edits.note(f"{edits.short(source.path)} is read-only, so its links stay as they were.")
    elif _faults(parse_header(text)) > _faults(source.header):
        raise Refusal(f"The new link would not be valid YAML in the header of {edits.short(source.path)}")
    else:
        edits.write(source.path, text, keep_age=True)


def _repoint_symlinks(edits: Edits, moves: _Moves) -> None:
    symlinks = edits.snapshot.evidence(Symlinks)
    for path, held in symlinks.targets.items() if symlinks else ():
        move, folder = moves.get(edits.snapshot.aliases.get(path, "")), path.rpartition("/")[0]
        # One that leads there through another symlink follows that one.
        if move and move.old.path != move.new.path and symlinks and joined(folder, held) not in symlinks.targets:
            edits.repoint_symlink(path, held, move.new.path if held[0] == "/" else path_from(folder, move.new.path))


def _faults(header: Header) -> int:
    return sum(field.fault is not None for field in header.fields)


@remembered
def _incoming(snapshot: Snapshot) -> dict[str | None, set[tuple[str, str]]]:
    """For each file, who links to it and in what spelling."""
    found: dict[str | None, set[tuple[str, str]]] = {}
    for edge in edges(snapshot):
        found.setdefault(edge.target, set()).add((edge.source.path, edge.link.target))
    for pointer in pointers(snapshot):
        found.setdefault(pointer.target, set()).add((pointer.index_path, pointer.link.target))
    for document in snapshot.documents.values():
        for written in imports_in(document):
            found.setdefault(import_path(snapshot.project, document, written), set()).add(
                (document.path, written.target)
            )
        for link in link_definitions(document.text, document.code) if "]:" in document.text else ():
            found.setdefault(resolver(snapshot).resolve(document, link), set()).add((document.path, link.target))
    return found


def _sources(edits: Edits, moves: _Moves) -> list[str]:
    found: set[str] = set()
    spellings: set[str] = set()
    for old, new, _ in moves.values():
        incoming = _incoming(edits.snapshot).get(old.path, set())
        found.update([new.path], (path for path, _ in incoming))
        found.update(document.path for document in files_naming(edits.snapshot).get(old.file_name, ()))
        spellings.update([old.stem, old.name], (spelling for _, spelling in incoming))
    edited = (document for document in edits.unsettled() if document.path not in found)
    return sorted(found.union([d.path for d in edited if any(word in d.text for word in spellings)]))


def _link_changes(edits: Edits, source: Document, origin: Document, moves: _Moves) -> Iterator[Replacement]:
    resolve = resolver(edits.snapshot).resolve
    own_entries = _entry_offsets(source) if source.role is Role.INDEX else ()
    for link in placed_links(source):
        target = resolve(origin, link)
        if target and (move := moves.get(target)):
            old, new, is_merge = move
            if is_merge and link.start in own_entries:
                continue
            if link.kind != "markdown":
                yield link.target_start, link.target_end, _name_like(edits, source, link, old, new)
            elif old.path != new.path:
                yield link.target_start, link.target_end, path_like(edits, origin, source, link, old.path, new.path)
                yield from _label_change(source, link, old, new)
        elif target and origin.folder != source.folder:
            if link.kind == "markdown":
                yield link.target_start, link.target_end, path_like(edits, origin, source, link, target, target)
            elif resolve(source, link) != target and (cited := edits.find(target)):
                yield link.target_start, link.target_end, wiki_name(edits, source, cited)


def _entry_offsets(index: Document) -> set[int]:
    starts = accumulate((len(line.text) + 1 for line in index.index_lines), initial=0)
    return {
        at + entry.links[0].start for at, line in zip(starts, index.index_lines, strict=False) for entry in line.entries
    }


@remembered
def _stems(snapshot: Snapshot) -> Counter[tuple[Store, str]]:
    return Counter((document.store, document.stem) for document in snapshot.documents.values())


def _name_like(edits: Edits, source: Document, link: Link, old: Document, new: Document) -> str:
    bare = link.target.removesuffix(".md")
    suffix = link.target[len(bare) :]
    if link.kind == "serena" or ("/" in bare and source.store == new.store):
        return relative(new.path, new.store.path).removesuffix(".md") + suffix
    if (old.stem, old.name, old.store) == (new.stem, new.name, new.store) and old.folder != new.folder:
        # Only the folder changed, so the name still holds, unless a namesake could now take the link.
        if "/" not in bare and _stems(edits.snapshot)[old.store, old.stem] == 1:
            return link.target
        if source.store == new.store:
            return relative(new.path, new.store.path).removesuffix(".md") + suffix
    kept_names = (new.name, new.header.get("title"), *new.header.get_list("aliases"))
    # A title that was also the file name may be another page's title too, which would then take the link.
    if bare in kept_names and bare != old.stem and source.store == new.store:
        return link.target
    return wiki_name(edits, source, new, old.path) + suffix


def _label_change(source: Document, link: Link, old: Document, new: Document) -> Iterator[Replacement]:
    """A label that only repeats the old name would now mislead."""
    label = STARS.sub("", link.label).strip("`*")
    names = {title_of(old): title_of(new), old.stem: new.stem, old.file_name: new.file_name}
    is_title = source.role is Role.INDEX or label in (old.stem, old.file_name)
    if source.text[link.start] == "[" and label in names and is_title and fold(label) != fold(new.stem):
        at = link.start + 1 + link.label.rindex(label)
        yield at, at + len(label), NOT_IN_WIKI_LINK.sub(" ", names[label])


def _followed(source: Document, path: str | None, moves: _Moves) -> _Move | None:
    """What an index says of a file that is merged away goes with that file."""
    move = moves.get(path or "")
    return (
        move if move and move.old.path != move.new.path and not (move.is_merge and source.role is Role.INDEX) else None
    )


def _import_changes(edits: Edits, source: Document, moves: _Moves) -> Iterator[Replacement]:
    """An import escapes its spaces, where a link would quote them."""
    for written in imports_in(source):
        if move := _followed(source, import_path(edits.snapshot.project, source, written), moves):
            old, new, _ = move
            start, was = written.start + 1, quote_target(written.target.replace("\\ ", " "))
            link = Link("markdown", was, "", "", start, start + len(written.target), start, 0)
            path = as_import(unquote_target(path_like(edits, source, source, link, old.path, new.path)))
            if path is None:
                raise Refusal(f"{edits.short(source.path)} imports it, and an @import cannot name {new.file_name}")
            yield start, link.end, path


def _mention_changes(edits: Edits, source: Document, moves: _Moves) -> Iterator[Replacement]:
    """A path in an index is followed without being a link."""
    if source.role is not Role.INDEX:
        return
    taken = {at for link in placed_links(source) for at in range(link.start, link.end)}
    taken.update(written.start + 1 for written in imports_in(source))
    for match in MENTION.finditer(without_blocks(source.text)):
        link = Link("markdown", match[0], "", "", *match.span(), match.start(), 0)
        if link.start not in taken and (
            move := _followed(source, resolver(edits.snapshot).resolve(source, link), moves)
        ):
            yield link.start, link.end, path_like(edits, source, source, link, move.old.path, move.new.path)


def _apart(changes: list[Replacement]) -> list[Replacement]:
    kept: list[Replacement] = []
    for change in sorted(changes):
        if not kept or kept[-1][1] <= change[0]:
            kept.append(change)
    return kept
