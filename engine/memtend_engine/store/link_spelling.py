"""Where a file's links stand, and how a link from it to another file is spelled."""

from collections.abc import Iterator

from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Role, StoreKind, is_within, joined, path_from, relative
from memtend_engine.plans import Edits
from memtend_engine.store.resolving import references, resolver
from memtend_engine.text.links import Link, link_definitions, quote_target, unquote_target

NOT_IN_WIKI_LINK = lazy_pattern(r"[\[\]#|^]")


def placed_links(document: Document) -> Iterator[Link]:
    """With offsets into the whole text, and including link definitions and an index's bare file names."""
    yield from link_definitions(document.text, document.code) if "]:" in document.text else ()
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


def wiki_name(edits: Edits, source: Document, target: Document, formerly: str | None = None) -> str:
    """What to put between `[[` and `]]` in `source` to reach `target` and no namesake of it."""
    find = resolver(edits.snapshot).find_from
    inside = relative(target.path, target.store.path).removesuffix(".md")
    for name in (target.name if target.role is Role.SKILL else target.stem, inside):
        if not NOT_IN_WIKI_LINK.search(name) and find(source, name) in (None, target.path, formerly):
            return name
    return path_from(source.folder, target.path).removesuffix(".md")


def link_to(edits: Edits, source: Document, target: Document) -> str:
    """A whole link, in the style that `source` can use."""
    if source.store.harness == "serena" and source.store == target.store and " " not in target.stem:
        return f"`mem:{relative(target.path, target.store.path).removesuffix('.md')}`"
    name = wiki_name(edits, source, target)
    if NOT_IN_WIKI_LINK.search(name) or not target.path.endswith(".md"):
        return f"[{NOT_IN_WIKI_LINK.sub(' ', target.stem)}]({quote_target(path_from(source.folder, target.path))})"
    return f"[[{name}]]"


def path_like(edits: Edits, origin: Document, source: Document, link: Link, was: str, path: str) -> str:
    """`path` in the style of a link that led to `was`: from the home folder, a root or the file."""
    project, written = edits.snapshot.project, unquote_target(link.target)
    if written.startswith("~/") and is_within(path, project.home):
        return quote_target(f"~/{relative(path, project.home)}")
    if written == was:
        return quote_target(path)
    for root in (source.store.path, project.root) if source.store.kind is StoreKind.WIKI else (project.root,):
        if joined(root, written.lstrip("/")) == was != joined(origin.folder, written) and is_within(path, root):
            return quote_target("/" * written.startswith("/") + relative(path, root))
    near = path_from(source.folder, path)
    return quote_target(f"./{near}" if written.startswith("./") and not near.startswith("../") else near)
