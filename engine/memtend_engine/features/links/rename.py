"""Giving a name to a memory: renaming one with every link to it, or writing the one that a link asks for."""

import unicodedata

from memtend_engine.errors import Refusal
from memtend_engine.features.links.dead_ends import Dangling, dangling
from memtend_engine.features.links.graph import context_of
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import TYPES, Document, Role, Snapshot, StoreKind, is_within, joined, relative
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.customs import main_store
from memtend_engine.store.index_entries import pointers
from memtend_engine.store.memory_edits import create_memory
from memtend_engine.store.relink import retarget_links
from memtend_engine.store.resolving import edges, name_key, resolver, without_type
from memtend_engine.text.frontmatter import set_field
from memtend_engine.text.links import Link
from memtend_engine.text.words import fold

_RENAMEABLE = (Role.MEMORY, Role.PAGE, Role.NOTE)
# These end a link, a path or a header value, or cannot be checked out on Windows.
_UNFIT = lazy_pattern(r"""[/\\\[\]#|^<>:"?*`,]""")
_SLUG = lazy_pattern(r"[a-z0-9_.-]+")
_RESERVED = ("memory", "claude", "agents", "gemini", "skill")


def checked_stem(typed: str) -> str:
    stem = unicodedata.normalize("NFC", typed.strip().removesuffix(".md").strip())
    if unfit := _UNFIT.search(stem):
        raise Refusal(f"A memory's name cannot hold {unfit[0]}")
    if not fold(stem) or not stem.isprintable() or stem.startswith((".", "-")):
        raise Refusal("A memory's name is printable, has a letter or digit, and starts with neither . nor -")
    if stem.lower() in _RESERVED:
        raise Refusal(f"{stem}.md has a meaning of its own to agents; choose another name")
    return stem


def require_renameable(snapshot: Snapshot, document: Document) -> None:
    if document.role not in _RENAMEABLE or document.stem.lower() in _RESERVED:
        raise Refusal(f"{snapshot.project.short(document.path)} is found by its file name, so it cannot be renamed")


def rename(edits: Edits, path: str, typed: str, *, keep_title: bool = True) -> None:
    """`typed` may be a path from the memory's folder; one that ends in a slash keeps the name."""
    old = edits.document(path)
    require_renameable(edits.snapshot, old)
    folders, slash, name = typed.strip().rpartition("/")
    folder = _checked_folder(edits, old, folders + slash)
    stem = checked_stem(name) if name or not slash else old.stem
    new_path = joined(folder, stem + old.file_name[len(old.stem) :])
    _require_unused(edits, old, folder, stem)
    if new_path != old.path:
        edits.move(old.path, new_path)
    has_own_words = name_key(old.name) not in (name_key(old.stem), name_key(stem))
    keeps_name = keep_title and has_own_words and new_path != old.path and not _SLUG.fullmatch(old.name)
    if old.header.field("name") and old.name != stem and (stem != old.stem or folder == old.folder) and not keeps_name:
        edits.write(new_path, set_field(old.text, "name", stem), keep_age=True)
        if has_own_words:
            edits.note(f"The name “{old.name}” is replaced.")
    if stem != old.stem or folder == old.folder:
        _require_no_capture(edits, old, stem)
    retarget_links(edits, old.path, new_path)


def _checked_folder(edits: Edits, old: Document, typed: str) -> str:
    folder = joined(old.folder, typed)
    if folder == old.folder:
        return folder
    if not is_within(folder, old.store.path) or edits.snapshot.new_document(f"{folder}/a.md", b"").store != old.store:
        raise Refusal(f"{edits.short(folder)} is outside {old.store.label}, the store that holds {old.file_name}")
    for name in relative(folder, old.store.path).split("/") if folder != old.store.path else ():
        if _UNFIT.search(name) or name.startswith(".") or not name.isprintable():
            raise Refusal(f"“{name}” cannot be the name of a folder of memories")
    return folder


@remembered
def _holders(snapshot: Snapshot) -> dict[str, list[Document]]:
    found: dict[str, list[Document]] = {}
    for document in snapshot.documents.values():
        for name in {fold(document.stem), fold(document.name)}:
            found.setdefault(name, []).append(document)
    return found


def _require_unused(edits: Edits, old: Document, folder: str, stem: str) -> None:
    """Case and separators do not count: links ignore them, and some file systems ignore case."""
    if (folder, stem) == (old.folder, old.stem):
        return
    for other in _holders(edits.snapshot).get(fold(stem), ()):
        if other.path != old.path and other.folder == folder and edits.exists(other.path):
            raise Refusal(f"{edits.short(other.path)} already has the name {stem}")


@remembered
def _links_by_name(snapshot: Snapshot) -> dict[str, list[tuple[Document, Link, str]]]:
    listed = [(snapshot.documents[p.index_path], p.link, p.target) for p in pointers(snapshot)]
    found: dict[str, list[tuple[Document, Link, str]]] = {}
    for source, link, target in (*edges(snapshot), *listed):
        if target and link.kind != "markdown":
            found.setdefault(without_type(fold(link.target.removesuffix(".md"))), []).append((source, link, target))
    return found


def _require_no_capture(edits: Edits, old: Document, stem: str) -> None:
    """The new name must not draw a link away from the file that it leads to now."""
    alike = _links_by_name(edits.snapshot).get(without_type(fold(stem)), ())
    at_risk = [(source, link, target) for source, link, target in alike if target != old.path and edits.exists(target)]
    after = resolver(edits.result()) if at_risk else None
    for source, link, target in at_risk:
        if after and after.resolve(source, link) != target:
            raise Refusal(
                f"[[{link.target}]] in {source.label} leads to {edits.short(target)}, "
                f"and would lead here instead; choose another name"
            )


def renaming(path: str, typed: str) -> Intent:
    title = f"Rename {path.rpartition('/')[2]} to {typed.strip().removesuffix('.md')}"
    return Intent(title, lambda edits: rename(edits, path, typed), kind="rename")


_MOST_QUOTES = 5


def write_missing(edits: Edits, wanted: Dangling, body: str = "") -> None:
    """Create what a link asks for. Without a `body`, it is a stub that quotes what others say of it."""
    source, stem = wanted.source, checked_stem(wanted.stem)
    store = source.store
    if store.kind in (StoreKind.AGENT, StoreKind.INSTRUCTIONS):
        store = main_store(edits.snapshot) or store
    if store.kind in (StoreKind.AGENT, StoreKind.INSTRUCTIONS):
        raise Refusal("This project has no memory store to write it in")
    folder = source.folder if store == source.store and wanted.link.kind != "serena" else store.path
    if "/" in wanted.name:
        base = source.folder if wanted.link.kind == "markdown" or wanted.name[0] == "." else store.path
        folder = joined(base, wanted.name).rpartition("/")[0]
    if not is_within(folder, store.path):
        raise Refusal(f"{wanted.link.target} would lie outside {edits.short(store.path)}")
    path = joined(folder, f"{stem}.md")
    if edits.exists(path):
        raise Refusal(f"{edits.short(path)} already exists")
    text = body or _stub(edits, wanted)
    words = stem.replace("_", " ").replace("-", " ")
    if store.kind is StoreKind.FACTS:
        kind = next((kind for kind in TYPES if fold(stem).startswith(f"{kind}-")), "reference")
        words = words.removeprefix(f"{kind} ")
        description = None if body else f"Still to be written: {words}"
        inside = relative(path, store.path).removesuffix(".md")
        create_memory(edits, store, words[:1].upper() + words[1:], text, kind, description=description, stem=inside)
    else:
        role = Role.PAGE if store.kind is StoreKind.WIKI else Role.NOTE
        edits.create(path, f"# {words[:1].upper() + words[1:]}\n\n{text.strip()}\n", role, store)


def _stub(edits: Edits, wanted: Dangling) -> str:
    citing = {item.source.path: item for item in reversed(dangling(edits.snapshot)) if item.key == wanted.key}
    items = sorted(citing.values(), key=lambda item: item.source.path)[:_MOST_QUOTES]
    quotes = [f"- {item.source.stem}: {context_of(item.source, item.link)}" for item in items]
    return "Not written yet. What others say of it:\n\n" + "\n".join(quotes)
