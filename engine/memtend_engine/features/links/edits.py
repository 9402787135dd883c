"""Adding, repointing and removing one link, and writing the memory that a link asks for."""

import re

from memtend_engine.errors import Refusal
from memtend_engine.features.links.dangling import Dangling, dangling
from memtend_engine.features.links.rename import checked_stem
from memtend_engine.model import TYPES, Document, Edits, Intent, Role, StoreKind, is_within, joined, relative
from memtend_engine.store.habits import main_store
from memtend_engine.store.memory_edits import create_memory
from memtend_engine.store.relink import link_to
from memtend_engine.store.repairs import links_like, repointing
from memtend_engine.store.resolver import resolver
from memtend_engine.text.code import code_spans
from memtend_engine.text.lines import append_block, splice
from memtend_engine.text.links import Link, as_inert_text
from memtend_engine.text.sentences import sentence_at
from memtend_engine.text.words import fold, shorten

_SEE_ALSO = re.compile(r"(?i)[*_]*(?:see also|related)[*_]*:.*(?:\]\]|\)|`)(\.?)$")
_REACH = 400
_MOST_QUOTES = 5


def add_link(edits: Edits, source_path: str, target_path: str) -> None:
    """At the end of the file, on its "See also" line if it closes with one."""
    source, target = edits.document(source_path), edits.document(target_path)
    if source.path == target.path:
        raise Refusal(f"{source.file_name} cannot link to itself")
    if source.role is Role.INDEX:
        raise Refusal(f"{edits.short(source_path)} is an index; add the memory to it instead")
    if any(resolver(edits.snapshot).resolve(source, link) == target.path for link in source.links):
        raise Refusal(f"{source.file_name} already links to {target.file_name}")
    link, kept = link_to(edits, source, target), source.text.rstrip()
    if closing := _SEE_ALSO.match(kept.rpartition("\n")[2]):
        at = len(kept) - len(closing[1])
        text = f"{source.text[:at]}, {link}{source.text[at:]}"
    else:
        text = append_block(source.text, f"See also: {link}")
    if any(span.kind == "fence" and span.end == len(text) for span in code_spans(text)):
        raise Refusal(f"{edits.short(source_path)} ends inside a code block, where a link would not count")
    edits.write(source_path, text)


def linking(source: str, target: str) -> Intent:
    title = f"Link {source.rpartition('/')[2]} to {target.rpartition('/')[2]}"
    return Intent(title, lambda edits: add_link(edits, source, target), kind="link")


def unlink(edits: Edits, path: str, like: Link) -> None:
    """The link becomes the words that a reader saw."""
    source, links = links_like(edits, path, like)
    changes = [(k.start - source.text.endswith("!", 0, k.start), k.end, k.label or k.target) for k in links]
    edits.write(path, splice(source.text, changes), keep_age=True)


def _stem_for(wanted: Dangling) -> str:
    """A Markdown link reaches only the exact name; the others find a folded one."""
    title = wanted.name.rpartition("/")[2]
    is_exact = wanted.link.kind == "markdown" or wanted.source.store.kind is StoreKind.WIKI
    return title if is_exact or " " not in title else fold(title)


def write_missing(edits: Edits, wanted: Dangling, body: str = "") -> str:
    """Create what a link asks for. Without a `body`, it is a stub that quotes what others say of it."""
    source, stem = wanted.source, checked_stem(_stem_for(wanted))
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


def context_of(source: Document, link: Link) -> str:
    """The sentence around a link, as plain text."""
    around = sentence_at(source.text, link.start)
    before, after = source.text[around.start : link.start], source.text[link.end : min(around.end, link.end + _REACH)]
    lead = before if len(before) <= 80 else "…" + before[-80:].partition(" ")[2]
    sentence = lead + source.text[link.start : link.end] + after
    return shorten(as_inert_text(sentence).lstrip("-*+> ").replace("**", ""), 200)


def writing_missing(wanted: Dangling, body: str = "") -> Intent:
    title = f"Write {_stem_for(wanted)}.md" + ("" if body else " as a stub")
    return Intent(title, lambda edits: write_missing(edits, wanted, body), kind="write")


def fixes_for(item: Dangling) -> tuple[Intent, ...]:
    """The likeliest first. Only a sure repair is recommended: unlinking leaves the sentence promising more."""
    path, link, repair = item.source.path, item.link, item.repair
    fixes = [repointing(path, link, repair.path, recommended=repair.is_sure)] if repair else []
    if link.kind != "markdown" and not item.removal:
        fixes.append(writing_missing(item))
    return (
        *fixes,
        Intent(f"Unlink {link.target}, keeping its text", lambda edits: unlink(edits, path, link), kind="unlink"),
    )
