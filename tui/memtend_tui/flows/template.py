"""Start a memory from its type's template, and a store first if there is none."""

from typing import cast

from memtend_engine.errors import Refusal
from memtend_engine.model.document import Draft
from memtend_engine.model.edits import Edits
from memtend_engine.model.store import Store, StoreKind
from memtend_engine.store.habits import auto_memory_store, habits, main_store, shared_store
from memtend_engine.store.memory_edits import start_store, template
from memtend_engine.text.words import slug
from memtend_tui.app import Shell
from memtend_tui.panes.index import IndexPane

_TYPES = (
    ("reference\tstable how-to; lasts", "reference"),
    ("project\ttime-bound state; decays", "project"),
    ("feedback\thow the agent should work, and why", "feedback"),
    ("user\tabout the person or their set-up", "user"),
)


async def run(shell: Shell) -> None:
    selected = shell.snapshot.find(shell.selected or "")
    beside = selected.store if selected and selected.store.kind is StoreKind.FACTS else None
    store = beside or main_store(shell.snapshot) or await _start_store(shell)
    if store is None or not (kind := await shell.choose(f"New memory in {store.label}", _TYPES)):
        return
    if (title := await shell.ask_text("Its name", placeholder="a few words")) is None:
        return
    if not slug(title):
        raise Refusal("A name needs a letter or a digit")
    pane = cast(IndexPane, await shell.open_view("index"))
    customs = habits(shell.snapshot, store)
    path = Edits(shell.snapshot).free_path(store.path, customs.stem_for(title, kind))
    if path not in pane.editing.drafts:
        name = path.rpartition("/")[2].removesuffix(".md")
        pane.editing.keep(Draft(path, None, template(name, kind, nested=customs.nested_type)))
    await shell.edit(path, 3)
    pane.editing.area.action_cursor_line_end()


async def _start_store(shell: Shell) -> Store | None:
    snapshot = shell.snapshot
    own = auto_memory_store(snapshot)
    shared = shared_store(snapshot)
    choices = [
        ("Claude Code's auto memory\tyours alone; loads by itself", own),
        (f"{shared.label}\tin the repository", shared),
    ]
    store = await shell.choose("Start a store", choices)
    return store if store and await shell.review(start_store(store)) else None
