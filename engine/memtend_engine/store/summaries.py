"""Hooks are reworded by the user, never cut. This lists them with their cost, and applies the new words."""

from collections.abc import Mapping
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.index_edits import own_entry, set_hook
from memtend_engine.store.index_entries import pointers, whole_hook
from memtend_engine.text.index_lines import hook_at
from memtend_engine.text.lines import append_block
from memtend_engine.text.words import counted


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
