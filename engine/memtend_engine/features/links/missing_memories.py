"""Writing the memory that a link asks for."""

from memtend_engine.errors import Refusal
from memtend_engine.features.links.dead_ends import Dangling, dangling
from memtend_engine.features.links.graph import context_of
from memtend_engine.features.links.rename import checked_stem
from memtend_engine.model import TYPES, Role, StoreKind, is_within, joined, relative
from memtend_engine.plans import Edits
from memtend_engine.store.customs import main_store
from memtend_engine.store.memory_edits import create_memory
from memtend_engine.text.words import fold

_MOST_QUOTES = 5


def write_missing(edits: Edits, wanted: Dangling, body: str = "") -> str:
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
        return create_memory(
            edits, store, words[:1].upper() + words[1:], text, kind, description=description, stem=inside
        )
    role = Role.PAGE if store.kind is StoreKind.WIKI else Role.NOTE
    edits.create(path, f"# {words[:1].upper() + words[1:]}\n\n{text.strip()}\n", role, store)
    return path


def _stub(edits: Edits, wanted: Dangling) -> str:
    citing = {item.source.path: item for item in reversed(dangling(edits.snapshot)) if item.key == wanted.key}
    items = sorted(citing.values(), key=lambda item: item.source.path)[:_MOST_QUOTES]
    quotes = [f"- {item.source.stem}: {context_of(item.source, item.link)}" for item in items]
    return "Not written yet. What others say of it:\n\n" + "\n".join(quotes)
