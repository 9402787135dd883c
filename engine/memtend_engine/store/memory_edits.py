"""Creating, saving, verifying and deleting one memory."""

import re

from memtend_engine.errors import Refusal
from memtend_engine.model import KNOWLEDGE, Document, Role, Snapshot, Store
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.archive import archiving
from memtend_engine.store.customs import habits
from memtend_engine.store.entry_wording import hook_of
from memtend_engine.store.index_edits import add_entry, has_entry, remove_entries, set_hook, sink
from memtend_engine.store.index_entries import entries, whole_hook
from memtend_engine.store.resolving import cited_by
from memtend_engine.text.context import first_statement
from memtend_engine.text.diff import merge_text
from memtend_engine.text.header_edit import new_header, set_field
from memtend_engine.text.index import Priority, format_hook
from memtend_engine.text.words import listed, shorten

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
        deletion(path, "Delete it as wrong").graded("delete"),
    ]
