"""Keeping links true when the file they lead to moves, is renamed or is merged away."""

import re
from collections.abc import Iterator

from memtend_engine.errors import Refusal
from memtend_engine.harnesses.imports import as_import, import_path, imports_in
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Edits, Role, Snapshot, is_within, joined, path_from, relative
from memtend_engine.store.entries import pointers
from memtend_engine.store.index_edits import own_entries, title_of
from memtend_engine.store.resolver import edges, references, resolver
from memtend_engine.text.code import without_blocks
from memtend_engine.text.frontmatter import Header, parse_header
from memtend_engine.text.index import STARS
from memtend_engine.text.lines import Replacement, splice
from memtend_engine.text.links import Link, quote_target, unquote_target
from memtend_engine.text.words import fold, listed

_MENTION = re.compile(r"(?<![\w./~-])[\w./~-]{1,300}\.md\b")
_NOT_IN_WIKI_LINK = re.compile(r"[\[\]#|^]")


def retarget_links(edits: Edits, old_path: str, new_path: str) -> None:
    """Point every link to `old_path` at `new_path`. Call it after a move, or before deleting the old file.

    Labels, anchors and each link's own style stay. If the old file is still there, so are its own
    index lines, which go when it does. With equal paths, links follow a change of `name`.
    """
    old, new = edits.snapshot.find(old_path), edits.find(new_path)
    if old is None or new is None:
        return
    moved = edits.find(old_path) is None
    for path in _sources(edits, old, new):
        source = edits.find(path)
        if source is None or source.problem or (path == old.path != new.path):
            continue
        # The links of a moved file were written for where it used to be.
        origin = old if moved and path == new.path else source
        changes = [
            *_link_changes(edits, source, origin, old, new),
            *_import_changes(edits, source, old, new),
            *_mention_changes(edits, source, old, new),
        ]
        text = splice(source.text, _apart(changes))
        if text != source.text and source.store.read_only:
            edits.note(f"{edits.short(path)} is read-only, and still links to {old.file_name}.")
        elif text != source.text:
            if _faults(parse_header(text)) > _faults(source.header):
                raise Refusal(f"A link to {new.file_name} would not be valid YAML in the header of {edits.short(path)}")
            edits.write(path, text, keep_age=True)
    if old.file_name != new.file_name:
        _note_mentions(edits, old)


def _faults(header: Header) -> int:
    return sum(field.fault is not None for field in header.fields)


def wiki_name(edits: Edits, source: Document, target: Document, formerly: str | None = None) -> str:
    """What to put between `[[` and `]]` in `source` to reach `target` and no namesake of it."""
    find = resolver(edits.snapshot).find_from
    inside = relative(target.path, target.store.path).removesuffix(".md")
    for name in (target.name if target.role is Role.SKILL else target.stem, inside):
        if not _NOT_IN_WIKI_LINK.search(name) and find(source, name) in (None, target.path, formerly):
            return name
    return path_from(source.folder, target.path).removesuffix(".md")


def link_to(edits: Edits, source: Document, target: Document) -> str:
    """A whole link, in the style that `source` can use."""
    if source.store.harness == "serena" and source.store == target.store and " " not in target.stem:
        return f"`mem:{relative(target.path, target.store.path).removesuffix('.md')}`"
    name = wiki_name(edits, source, target)
    if _NOT_IN_WIKI_LINK.search(name) or not target.path.endswith(".md"):
        return f"[{_NOT_IN_WIKI_LINK.sub(' ', target.stem)}]({quote_target(path_from(source.folder, target.path))})"
    return f"[[{name}]]"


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
    return found


def _sources(edits: Edits, old: Document, new: Document) -> list[str]:
    incoming = _incoming(edits.snapshot).get(old.path, set())
    spellings = {old.stem, old.name, *(spelling for _, spelling in incoming)}
    edited = [d for d in edits.unsettled() if any(word in d.text for word in spellings)]
    naming = [d for d in _documents_naming(edits.snapshot, old) if old.path != new.path]
    return sorted({new.path, *(path for path, _ in incoming), *(d.path for d in (*edited, *naming))})


@remembered
def _files_named(document: Document) -> frozenset[str]:
    found = _MENTION.findall(document.text) if ".md" in document.text else ()
    return frozenset(mention.rpartition("/")[2] for mention in found)


def _documents_naming(snapshot: Snapshot, old: Document) -> list[Document]:
    return [document for document in snapshot.documents.values() if old.file_name in _files_named(document)]


def placed_links(document: Document) -> Iterator[Link]:
    """With offsets into the whole text, and including an index's bare file names."""
    if document.role is not Role.INDEX:
        yield from references(document)
        return
    at = 0
    for number, line in enumerate(document.index_lines, 1):
        for link in line.links:
            yield link._replace(
                start=link.start + at, end=link.end + at, target_start=link.target_start + at, line=number
            )
        at += len(line.text) + 1


def _link_changes(
    edits: Edits, source: Document, origin: Document, old: Document, new: Document
) -> Iterator[Replacement]:
    resolve = resolver(edits.snapshot).resolve
    merging = old.path != new.path and edits.find(old.path) is not None
    leaving = own_entries(edits, source, old.path) if merging and source.role is Role.INDEX else []
    for link in placed_links(source):
        target = resolve(origin, link)
        if target == old.path and link.line - 1 not in leaving:
            if link.kind != "markdown":
                yield link.target_start, link.target_end, _name_like(edits, source, link, old, new)
            elif old.path != new.path:
                yield link.target_start, link.target_end, path_like(edits, origin, source, link, old.path, new.path)
                yield from _label_change(source, link, old, new)
        elif target and link.kind == "markdown" and origin.folder != source.folder:
            yield link.target_start, link.target_end, path_like(edits, origin, source, link, target, target)


def path_like(edits: Edits, origin: Document, source: Document, link: Link, was: str, path: str) -> str:
    """`path` in the style of a link that led to `was`: from the home folder, the root or the file."""
    project, written = edits.snapshot.project, unquote_target(link.target)
    if written.startswith("~/") and is_within(path, project.home):
        return quote_target(f"~/{relative(path, project.home)}")
    if written == was:
        return quote_target(path)
    from_root = joined(project.root, written.lstrip("/")) == was != joined(origin.folder, written)
    if from_root and is_within(path, project.root):
        return quote_target("/" * written.startswith("/") + relative(path, project.root))
    near = path_from(source.folder, path)
    return quote_target(f"./{near}" if written.startswith("./") and not near.startswith("../") else near)


def _name_like(edits: Edits, source: Document, link: Link, old: Document, new: Document) -> str:
    bare = link.target.removesuffix(".md")
    suffix = link.target[len(bare) :]
    if link.kind == "serena" or ("/" in bare and source.store == new.store):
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
        yield at, at + len(label), _NOT_IN_WIKI_LINK.sub(" ", names[label])


def _import_changes(edits: Edits, source: Document, old: Document, new: Document) -> Iterator[Replacement]:
    """An import escapes its spaces, where a link would quote them."""
    if old.path == new.path or (source.role is Role.INDEX and edits.find(old.path)):
        return
    for written in imports_in(source):
        if import_path(edits.snapshot.project, source, written) == old.path:
            start, was = written.start + 1, quote_target(written.target.replace("\\ ", " "))
            link = Link("markdown", was, "", "", start, start + len(written.target), start, 0)
            path = as_import(unquote_target(path_like(edits, source, source, link, old.path, new.path)))
            if path is None:
                raise Refusal(f"{edits.short(source.path)} imports it, and an @import cannot name {new.file_name}")
            yield start, link.end, path


def _mention_changes(edits: Edits, source: Document, old: Document, new: Document) -> Iterator[Replacement]:
    """Paths that are followed without being links: in an index or a link definition."""
    if old.path == new.path or old.file_name not in source.text or (source.role is Role.INDEX and edits.find(old.path)):
        return
    prose, project = without_blocks(source.text), edits.snapshot.project
    links = [(link.start, link.end) for link in placed_links(source)]
    links += [(written.start, written.start + 1 + len(written.target)) for written in imports_in(source)]
    for match in _MENTION.finditer(prose):
        written, start = match[0], match.start()
        if not written.endswith(old.file_name) or any(first <= start < last for first, last in links):
            continue
        followed = source.role is Role.INDEX or prose.endswith("]: ", 0, start)
        path = joined(project.home, written[2:]) if written.startswith("~/") else joined(source.folder, written)
        if followed and path == old.path:
            link = Link("markdown", written, "", "", start, match.end(), start, 0)
            yield start, match.end(), path_like(edits, source, source, link, old.path, new.path)


def _apart(changes: list[Replacement]) -> list[Replacement]:
    kept: list[Replacement] = []
    for change in sorted(changes):
        if not kept or kept[-1][1] <= change[0]:
            kept.append(change)
    return kept


def _note_mentions(edits: Edits, old: Document) -> None:
    now = (edits.find(d.path) for d in _documents_naming(edits.snapshot, old) if d.path != old.path)
    names = [d.label for d in now if d and d.role is not Role.INDEX and _still_names(edits, d, old)]
    if names:
        edits.note(f"{old.file_name} is still named, outside any link, in {listed(names, 6)}.")


def _still_names(edits: Edits, source: Document, old: Document) -> bool:
    """A path that leads to a namesake is not about the old file."""
    written = (mention for mention in _MENTION.findall(source.text) if mention.rpartition("/")[2] == old.file_name)
    bases = (source.folder, edits.snapshot.project.root)
    return any(not any(edits.exists(p) for base in bases if (p := joined(base, name)) != old.path) for name in written)
