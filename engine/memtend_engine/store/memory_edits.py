"""Creating, saving, verifying, summarising, superseding and deleting one memory."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import KNOWLEDGE, Document, Role, Snapshot, Store
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.archive import archiving
from memtend_engine.store.customs import habits
from memtend_engine.store.index_edits import (
    add_entry,
    has_entry,
    own_entry,
    placed_entries,
    remove_entries,
    set_hook,
    sink,
)
from memtend_engine.store.index_entries import entries, hook_of, indexed, pointers, whole_hook
from memtend_engine.store.resolving import cited_by, link_to, wiki_name
from memtend_engine.store.successors import chain_from
from memtend_engine.text.context import first_statement
from memtend_engine.text.diff import merge_text
from memtend_engine.text.frontmatter import new_header, set_field
from memtend_engine.text.index import Priority, format_hook, with_hook
from memtend_engine.text.index_lines import hook_at
from memtend_engine.text.lines import append_block, join_like
from memtend_engine.text.words import counted, listed, shorten

NEEDS_WHY = ("feedback", "project")
_DESCRIPTION_LIMIT = 200
_PROMPTS = {
    "user": "",
    "feedback": "\n\n**Why:** \n\n**How to apply:** ",
    "project": "\n\n**Why:** \n\n**How to apply:** ",
    "reference": "",
}


class ChangedOutside(Refusal):
    """The file changed while a draft of it was open."""


def template(name: str, kind: str, *, nested: bool = True) -> str:
    """The text that the editor starts a new memory from."""
    return new_header(name, "", kind, nested=nested).replace('""', "") + f"\n{_PROMPTS.get(kind, '')}\n"


def create_memory(
    edits: Edits,
    store: Store,
    title: str,
    body: str,
    kind: str,
    *,
    description: str | None = None,
    priority: Priority | None = None,
    stem: str | None = None,
    indexed: bool = True,
) -> str:
    """Write a typed memory in the store's habits, with its index line. Returns its path."""
    customs = habits(edits.snapshot, store)
    path = edits.free_path(store.path, stem or customs.stem_for(title, kind))
    summary = description or shorten(first_statement(body) or title, _DESCRIPTION_LIMIT)
    name = path.rpartition("/")[2].removesuffix(".md")
    header = new_header(name, summary, kind, nested=customs.nested_type)
    # A body that opens with a rule would read as a second header.
    lead = f"# {shorten(title, 80)}\n\n" if body.lstrip().startswith("---") else ""
    edits.create(path, f"{header}\n{lead}{body.rstrip()}\n", Role.MEMORY, store)
    if indexed:
        add_entry(edits, path, priority, title)
    return path


def start_store(store: Store) -> Intent:
    def edit(edits: Edits) -> None:
        edits.open(store.path)
        edits.create(store.index_path, "# Memory index\n", Role.INDEX, store)

    return Intent(f"Start a store in {store.label}", edit, kind="create")


def delete_memory(edits: Edits, path: str) -> None:
    if (document := edits.find(path)) and document.role is Role.INDEX and not document.problem:
        raise Refusal(f"{edits.short(path)} is the index itself, not a memory")
    remove_entries(edits, path)
    edits.delete(path)
    if citers := cited_by(edits.snapshot).get(path):
        edits.note(f"Still cited by {listed([citer.rpartition('/')[2] for citer in citers], 8)}.")


def deletion(path: str, title: str = "") -> Intent:
    return Intent(title or f"Delete {path.rpartition('/')[2]}", lambda edits: delete_memory(edits, path), kind="delete")


def saving(path: str, opened: str, draft: str, *, merge: bool = False) -> Intent:
    """Save `draft`, which was made from `opened`; both are unmasked.

    An outside change refuses unless `merge` can keep it.
    """

    def edit(edits: Edits) -> None:
        # A purge masks a draft, and writing puts the file's secrets back.
        current = edits.text(path) if opened == edits.text(path) else edits.document(path).unmasked
        text = draft if current in (opened, draft) else merge_text(opened, draft, current) if merge else None
        if text is None:
            raise ChangedOutside(f"{edits.short(path)} has changed on disk since you opened it")
        edits.write(path, text)

    return Intent(f"Edit {path.rpartition('/')[2]}", edit)


def saving_new(path: str, text: str, role: Role, store: Store) -> Intent:
    def edit(edits: Edits) -> None:
        edits.create(path, text, role, store)
        if role is Role.MEMORY and not has_entry(edits, path):
            add_entry(edits, path)

    return Intent(f"Create {path.rpartition('/')[2]}", edit, kind="create")


def hook_refresh(snapshot: Snapshot, before: Document, after: Document) -> Intent | None:
    """An offer to renew the index hook, where an edit has changed what the hook was made from."""
    entry = entries(snapshot).get(after.path)
    if (
        not entry
        or not entry.is_own_entry
        or len(entry.line.links) > 1
        or format_hook(hook_of(after)) == entry.line.hook
    ):
        return None
    hook = whole_hook(snapshot, entry).rstrip("…")
    numbers = set(re.findall(r"\d[\d,.]*\d|\d", hook))
    quoted = any(part in before.text and part not in after.text for part in (hook, *numbers))
    if not hook_of(after) or (before.description == after.description and not quoted):
        return None
    return Intent(
        f"Refresh the summary of {after.file_name}",
        lambda edits: set_hook(edits, after.path, hook_of(after)),
        kind="reword",
    )


def verify_memory(edits: Edits, path: str) -> None:
    """Write today's date as `verified`, beside the type, which restarts the memory's age."""
    document = edits.document(path)
    if document.role not in KNOWLEDGE:
        raise Refusal(f"{edits.short(path)} is not a memory, so it has no age to renew")
    if document.store.harness == "hermes":
        raise Refusal(f"{edits.short(path)} is in a format that has no place for a date")
    kind = document.header.field("type")
    today = edits.snapshot.today.isoformat()
    edits.write(path, set_field(document.text, "verified", today, nested=bool(kind and kind.parent)))


def verifying(path: str) -> Intent:
    return Intent(
        f"Mark {path.rpartition('/')[2]} as still true", lambda edits: verify_memory(edits, path), kind="verify"
    )


def putting_away(snapshot: Snapshot, document: Document) -> list[Intent]:
    """For a memory that no longer deserves its place: from the mildest answer to the last."""
    if document.role is not Role.MEMORY:
        return []
    path, entry = document.path, entries(snapshot).get(document.path)
    sinking = Intent("Sink it in the index", lambda edits: sink(edits, path), kind="sink")
    return [
        *([sinking] if entry and entry.is_own_entry else []),
        archiving([path]).titled("Archive it"),
        deletion(path, "Delete it as wrong"),
    ]


class Hook(NamedTuple):
    path: str
    title: str
    text: str


def longest_hooks(snapshot: Snapshot, index: Document) -> list[Hook]:
    """The hook of each memory's first entry, the longest first."""
    hooks: dict[str, Hook] = {}
    for pointer in pointers(snapshot):
        memory = snapshot.find(pointer.target or "") if pointer.index_path == index.path else None
        if memory and memory.store == index.store and pointer.is_own_entry and not pointer.line.is_row:
            hooks.setdefault(memory.path, Hook(memory.path, pointer.line.title, whole_hook(snapshot, pointer)))
    return sorted(hooks.values(), key=lambda hook: -len(hook.text))


def reword_hook(edits: Edits, path: str, hook: str) -> None:
    """An old summary that says more than its memory is added to that memory first."""
    if not hook.strip():
        raise Refusal(f"The new summary for {edits.short(path)} is empty")
    index, n, entry = own_entry(edits, path)
    old, memory = hook_at(index.index_lines, n, entry), edits.document(path)
    if old == hook:
        return
    if memory.role is Role.MEMORY and old not in hook and old.rstrip("…") not in " ".join(memory.text.split()):
        edits.write(path, append_block(memory.text, f"Summary: {old}"), keep_age=True)
        edits.note("An old summary that its memory does not repeat is kept at the end of that memory.")
    set_hook(edits, path, hook)


def rewording_hooks(hooks: Mapping[str, str]) -> Intent:
    """`hooks` holds the new words by each memory's path."""

    def edit(edits: Edits) -> None:
        for path, hook in hooks.items():
            reword_hook(edits, path, hook)

    return Intent(f"Reword {counted(len(hooks), 'summary')}", edit, kind="reword")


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


def set_header_field(edits: Edits, path: str, key: str, value: str) -> None:
    edits.write(path, set_field(edits.text(path), key, value), keep_age=True)
