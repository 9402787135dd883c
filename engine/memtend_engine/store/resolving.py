"""The one place that says which file a link or a plain name means, and how a new link is spelled."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.memo import kept, lazy, lazy_pattern, remembered
from memtend_engine.model import (
    TYPES,
    Document,
    Project,
    Role,
    Snapshot,
    Store,
    StoreKind,
    is_within,
    joined,
    path_from,
    relative,
)
from memtend_engine.model.snapshot import from_the_files
from memtend_engine.plans import Edits
from memtend_engine.text.links import MENTION, Link, field_links, link_definitions, quote_target, unquote_target
from memtend_engine.text.words import fold, listed

_TYPE_PREFIXES = tuple(f"{kind}-" for kind in TYPES)
_LINE_SUFFIX = lazy_pattern(r":\d+(?:[-:]\d+)?$")


def candidate_paths(project: Project, source: Document, link: Link) -> Iterator[str]:
    """Where a Markdown link may lead, likeliest first."""
    target = unquote_target(link.target)
    if target.startswith("~/"):
        yield joined(project.home, target[2:])
        return
    yield joined(source.folder, target)
    target = _LINE_SUFFIX.sub("", target.replace("\\", "/").partition("?")[0])
    for form in dict.fromkeys((target, *(unicodedata.normalize(f, target) for f in ("NFC", "NFD")))):
        yield joined(source.folder, form)
        if source.store.kind is StoreKind.WIKI:
            yield joined(source.store.path, form.lstrip("/"))
        yield joined(project.root, form.lstrip("/"))
    if source.link:
        yield joined(source.real.rpartition("/")[0], target)
    if not target.endswith((".md", "/")):
        yield joined(source.folder, f"{target}.md")
        if source.store.kind is StoreKind.WIKI:
            yield joined(source.store.path, f"{target.lstrip('/')}.md")


class _Names:
    """The names that one store's files answer to. Looser tables are built only when needed."""

    def __init__(self, documents: list[Document]) -> None:
        self._documents = documents
        self._stems = {document.stem: document.path for document in reversed(documents)}

    def find(self, name: str) -> str | None:
        name = name.removesuffix(".md")
        if path := self._stems.get(name) or self._declared.get(name):
            return path
        folded = fold(name)
        return self._folded.get(folded) or self._unprefixed.get(without_type(folded))

    @lazy
    def _declared(self) -> dict[str, str]:
        names = {}
        for document in reversed(self._documents):
            inside = relative(document.path, document.store.path).removesuffix(".md")
            names[inside] = names[document.name] = document.path
        # A real name outranks another file's alias or title.
        for document in self._documents:
            for field in document.header.fields:
                if field.key in ("aliases", "alias", "title"):
                    for name in filter(None, document.header.get_list(field.key)):
                        names.setdefault(name, document.path)
        return names

    @lazy
    def _folded(self) -> dict[str, str]:
        return {fold(name): path for name, path in (*self._declared.items(), *self._stems.items()) if fold(name)}

    @lazy
    def _unprefixed(self) -> dict[str, str]:
        return {without_type(name): path for name, path in self._folded.items()}


def without_type(folded: str) -> str:
    return folded.partition("-")[2] if folded.startswith(_TYPE_PREFIXES) else folded


def name_key(written: str) -> str:
    """The same for every spelling of one name, with or without its folder."""
    return without_type(fold(unquote_target(written).rpartition("/")[2].removesuffix(".md")))


class Resolver:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._names: dict[Store, _Names] = {}

    def resolve(self, source: Document, link: Link) -> str | None:
        """The path that `link` leads to, which need not be a document; None if it leads nowhere."""
        snapshot = self._snapshot
        if link.kind == "markdown":
            for path in candidate_paths(snapshot.project, source, link):
                if snapshot.exists(path):
                    return self._as_spelt(snapshot.aliases.get(path, path))
            return None
        return self.find_from(source, link.target, beside=link.kind != "serena")

    def _as_spelt(self, path: str) -> str:
        """A path that exists and differs from a document's only in case is on a file system that ignores case."""
        return path if path in self._snapshot.documents else self._caseless.get(path.casefold(), path)

    @lazy
    def _caseless(self) -> dict[str, str]:
        return {path.casefold(): path for path in self._snapshot.documents}

    def find_from(self, source: Document, name: str, *, beside: bool = True) -> str | None:
        """What `[[name]]` means in `source`. Among namesakes, the one beside it wins."""
        file = name if name.endswith(".md") else f"{name}.md"
        if beside and (near := self._snapshot.find(joined(source.folder, file))):
            return near.path
        if (path := self.find_name(source.store, name)) or "/" not in name:
            return path
        far = self._snapshot.find(joined(self._snapshot.project.root, file.lstrip("/")))
        return far.path if far else None

    def find_name(self, store: Store, name: str) -> str | None:
        """A store's own files come first, then the project's other stores."""
        for other in (store, *self._snapshot.stores):
            if other not in self._names:
                self._names[other] = _Names(self._snapshot.members(other))
            if path := self._names[other].find(name):
                return path
        return None


@from_the_files
def resolver(snapshot: Snapshot) -> Resolver:
    return Resolver(snapshot)


class Edge(NamedTuple):
    source: Document
    link: Link
    target: str | None


@kept
def references(document: Document) -> list[Link]:
    """A file's links, and the names in header fields such as `superseded_by`."""
    named = field_links(document.text, document.header, document.links)
    return sorted([*named, *document.links], key=lambda link: link.start) if named else document.links


@from_the_files
def edges(snapshot: Snapshot) -> list[Edge]:
    """Every link outside the indexes. A header field that names no file is a tag, not a link."""
    resolve = resolver(snapshot).resolve
    return [
        Edge(document, link, target)
        for document in snapshot.documents.values()
        if document.role is not Role.INDEX
        for link in references(document)
        if (target := resolve(document, link)) or link.kind != "field"
    ]


@from_the_files
def cited_by(snapshot: Snapshot) -> dict[str, list[str]]:
    """For each file, the other files that link to it. An index is a list, not a citation."""
    citers: dict[str, list[str]] = {}
    for source, _, target in edges(snapshot):
        if target and target != source.path:
            known = citers.setdefault(target, [])
            if not known or known[-1] != source.path:
                known.append(source.path)
    return citers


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
    # An agent looks for a bare name in its own folder only.
    is_foreign = source.store.agent is not None and source.store != target.store
    if is_foreign or NOT_IN_WIKI_LINK.search(name) or not target.path.endswith(".md"):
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


@kept
def files_named(document: Document) -> frozenset[str]:
    words = document.text.split() if ".md" in document.text else ()
    found = MENTION.findall(" ".join([word for word in words if ".md" in word]))
    return frozenset(mention.rpartition("/")[2] for mention in found)


@remembered
def files_naming(snapshot: Snapshot) -> dict[str, list[Document]]:
    """For each file name, the documents whose text has it."""
    found: dict[str, list[Document]] = {}
    for document in snapshot.documents.values():
        for name in files_named(document):
            found.setdefault(name, []).append(document)
    return found


def note_mentions(edits: Edits, old: Document, new: Document) -> None:
    now = (edits.find(d.path) for d in files_naming(edits.snapshot).get(old.file_name, ()) if d.path != old.path)
    names = [d.label for d in now if d and d.role is not Role.INDEX and _still_names(edits, d, old, new)]
    if names:
        edits.note(f"{old.file_name} is still named, outside any link, in {listed(names, 6)}.")


def _still_names(edits: Edits, source: Document, old: Document, new: Document) -> bool:
    """A path that leads to a namesake is not about the old file, and a bare name survives a change of folder."""
    written = {mention for mention in MENTION.findall(source.text) if mention.rpartition("/")[2] == old.file_name}
    bases = (source.folder, source.store.path, edits.snapshot.project.root)
    return any(
        not any(edits.exists(p) for base in bases if (p := joined(base, name)) != old.path)
        for name in written - {new.file_name}
    )
