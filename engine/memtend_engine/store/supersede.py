"""Retiring one memory in favour of another."""

from memtend_engine.errors import Refusal
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import KNOWLEDGE, Document, Role
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.index_edits import add_entry, has_entry, own_entry, placed_entries, sink
from memtend_engine.store.index_entries import indexed
from memtend_engine.store.link_spelling import link_to, wiki_name
from memtend_engine.store.successors import chain_from
from memtend_engine.text.header_edit import set_field
from memtend_engine.text.index import with_hook
from memtend_engine.text.lines import join_like

_OUR_NOTICE = lazy_pattern(r"\A\n*SUPERSEDED by (?:\[\[[^\]\n]+\]\]|\[[^\]\n]*\]\([^)\n]+\)|`mem:[^`\n]+`)(?:\n+|\Z)")


def supersede(edits: Edits, old: str, new: str) -> None:
    """Mark the file at `old`, take its stars and sink it. Its text stays, and `new` is made sure of a line."""
    older, newer = edits.document(old), edits.document(new)
    if older.path == newer.path:
        raise Refusal(f"{older.file_name} cannot supersede itself")
    if older.role not in KNOWLEDGE or older.role is Role.AGENT:
        raise Refusal(f"{edits.short(old)} is not a single memory or page, so it cannot be superseded as a whole")
    if newer.role is Role.INDEX:
        raise Refusal(f"{edits.short(new)} is an index, so it cannot replace a memory")
    chain = chain_from(edits.snapshot, newer.path)
    if older.path in chain:
        raise Refusal(f"{newer.file_name} is itself superseded by {older.file_name}")
    if len(chain) > 1:
        edits.note(f"{newer.file_name} is itself superseded, by {chain[-1].rpartition('/')[2]}.")
    edits.write(old, _marked(edits, older, newer), keep_age=True)
    if has_entry(edits, old):
        index_successor(edits, new)
        retire_entry(edits, old)


def _marked(edits: Edits, older: Document, newer: Document) -> str:
    head = older.text[: older.header.end]
    head = head.removesuffix("\n") + "\n\n" if head else ""
    body = _OUR_NOTICE.sub("", older.body).lstrip("\n")
    text = f"{head}SUPERSEDED by {link_to(edits, older, newer)}\n" + (f"\n{body}" if body else "")
    if older.header.field("superseded_by"):
        return set_field(text, "superseded_by", wiki_name(edits, older, newer))
    return text


def index_successor(edits: Edits, path: str) -> None:
    if edits.document(path).role is Role.MEMORY and path not in indexed(edits.snapshot) and not has_entry(edits, path):
        add_entry(edits, path)


def retire_entry(edits: Edits, path: str) -> None:
    for _ in placed_entries(edits, own_entry(edits, path)[0], path):
        sink(edits, path)
    mark_entries(edits, path)


def mark_entries(edits: Edits, path: str) -> None:
    """Each of its hooks says that it is superseded, since the index is all that an agent sees at start."""
    index = own_entry(edits, path)[0]
    lines = list(index.lines)
    for n, entry in reversed(placed_entries(edits, index, path)):
        if "superseded" not in f"{entry.title} {entry.hook}".lower():
            at = entry.hook_start
            marked = f"{lines[n][:at]}SUPERSEDED: {lines[n][at:]}"
            lines[n] = marked if entry.hook else with_hook(entry._replace(text=lines[n]), "SUPERSEDED")
    edits.write(index.path, join_like(index.text, lines))


def superseding(old: str, new: str) -> Intent:
    title = f"Supersede {old.rpartition('/')[2]} by {new.rpartition('/')[2]}"
    return Intent(title, lambda edits: supersede(edits, old, new), kind="supersede")
