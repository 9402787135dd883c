"""Actions on memories that work from any view."""

from typing import cast

from rich.text import Text

from memtend_engine import Refusal
from memtend_engine.features.sweep import Order, Rewording, fullest_index
from memtend_engine.model import TYPES, Draft, Store, StoreKind
from memtend_engine.plans import Edits
from memtend_engine.store import (
    TYPE_MEANINGS,
    Hook,
    auto_memory_store,
    deletion,
    habits,
    main_store,
    shared_store,
    start_store,
    template,
)
from memtend_engine.text import slug
from memtend_tui.session.session import Session
from memtend_tui.views.index.choosing import choose_priority
from memtend_tui.views.index.editing import draft_document
from memtend_tui.views.index.pane import IndexPane
from memtend_tui.widgets.box import set_title
from memtend_tui.widgets.field import Field, typable
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Dialog
from memtend_tui.widgets.text import GOOD, QUIET, fit, line, starless


class RewordSummaries(Dialog[bool]):
    """What is typed goes into `rewording`, so that it is still there if the review is turned down."""

    DEFAULT_CSS = "RewordSummaries Reader { height: 8; }"

    HINTS = (("open", "next"), ("↑↓", "choose"), ("^u", "clear"), ("save", "review them all"), ("cancel", "cancel"))

    def __init__(self, rewording: Rewording, problem: str = "") -> None:
        super().__init__()
        self._rewording, self._problem = rewording, problem
        self.rows: RowList[Hook] = RowList(self._draw, moved=self._take_up, classes="open")
        self.old = Reader(classes="open")
        self.field = Field(placeholder="leave empty to keep the old words", changed=self._typed)
        self._in_hand: tuple[Hook, str] | None = None
        self._is_warned = False
        self.parts = (self.rows, self.old, self.field)

    def on_mount(self) -> None:
        self.rows.fill(self._rewording.hooks)
        self.rows.go_to(lambda hook: hook in self._rewording.changed)
        self._take_up()
        if self._problem:
            self.say(self._problem, error=True)

    def _draw(self, hook: Hook, width: int) -> Text:
        text, name_width = self._rewording.text_of(hook), min(28, width // 3)
        count = (f"{len(text):4} ", f"bold {GOOD}" if hook in self._rewording.changed else QUIET)
        return line(count, (fit(hook.title, name_width), "bold"), " ", fit(text, width - name_width - 6))

    def _take_up(self) -> None:
        if hook := self.rows.current:
            self.field.value = typable(self._rewording.text_of(hook))
            self.field.cursor_position = len(self.field.value)
            self._in_hand = hook, self.field.value
            self.old.show([line(starless(hook.text))], title=f"Now, for {hook.path.rpartition('/')[2]}")
            self._count(hook)

    def _typed(self, text: str) -> None:
        if self._in_hand and text != self._in_hand[1]:
            hook = self._in_hand[0]
            self._in_hand, self._is_warned = (hook, text), False
            self._rewording.reword(hook, text)
            self.rows.redraw()
            self._count(hook)

    def _count(self, hook: Hook) -> None:
        meter, length = self._rewording.meter, len(self._rewording.text_of(hook))
        self.rows.set_title(
            "Longest first", f" · {meter.after.units:,}/{meter.after.unit_limit:,} characters · {meter}"
        )
        set_title(self.field, f"New summary · {length} characters, from {len(hook.text)}")
        if meter.after.by_lines:
            self.say(f"At {meter.after}, only fewer entries make more room. Z opens the sweep.")

    def do_open(self) -> None:
        self.rows.move(1)

    def do_save(self) -> None:
        self.dismiss(True)

    def do_cancel(self) -> None:
        if self._is_warned or not self._rewording.changed:
            self.dismiss(None)
        else:
            self._is_warned = True
            self.say("Esc again throws your new words away; ^s keeps them.", error=True)


async def _index(shell: Session) -> IndexPane:
    return cast(IndexPane, await shell.open_view("index"))


async def do_edit(shell: Session) -> None:
    """Open the selected file in the editor."""
    await shell.edit(shell.document.path, shell.selected_line)


async def do_delete(shell: Session) -> None:
    """Delete the selected memory."""
    if shell.view == "index" and shell.selected and not shell.snapshot.find(shell.selected):
        shell.act("dismiss")  # so far it is only a draft
    else:
        await shell.review(deletion(shell.document.path))


async def do_priority(shell: Session) -> None:
    """Star the selected memory, or sink it."""
    if intent := await choose_priority(shell, [shell.document.path]):
        await shell.review(intent)


async def do_sweep(shell: Session) -> None:
    """Open Index with the memories that are likeliest to be over at the top, the selected file's store first."""
    selected = shell.selected_file
    await (await _index(shell)).sort_by(Order.RETIRE, selected.store if selected else None)


async def do_topics(shell: Session) -> None:
    """Open Index with the memories that are about one thing together."""
    await (await _index(shell)).sort_by(Order.TOPIC)


async def do_reword(shell: Session) -> None:
    """Reword the summaries of the selected memory's index, or else of the fullest one."""

    snapshot = shell.snapshot
    selected = shell.selected_file
    if (index := (selected and snapshot.index_of(selected.store)) or fullest_index(snapshot)) is None:
        raise Refusal("This project has no index, and so no summaries to reword")
    rewording, problem = Rewording(snapshot, index), ""
    while await shell.ask(RewordSummaries(rewording, problem)) and rewording.changed:
        try:
            problem = ""
            if await shell.review(rewording.intent):
                return
        except Refusal as refusal:
            problem = str(refusal)


async def do_template(shell: Session) -> None:
    """Start a memory from its type's template, and a store first if there is none."""
    selected = shell.selected_file
    beside = selected.store if selected and selected.store.kind is StoreKind.FACTS else None
    store = beside or main_store(shell.snapshot) or await _start_store(shell)
    kinds = [(f"{kind}\t{TYPE_MEANINGS[kind]}", kind) for kind in reversed(TYPES)]
    if store is None or not (kind := await shell.choose(f"New memory in {store.label}", kinds)):
        return
    if (title := await shell.ask_text("Its name", placeholder="a few words")) is None:
        return
    if not slug(title):
        raise Refusal("A name needs a letter or a digit")
    customs = habits(shell.snapshot, store)
    path = Edits(shell.snapshot).free_path(store.path, customs.stem_for(title, kind))
    if path not in shell.drafts:
        name = path.rpartition("/")[2].removesuffix(".md")
        shell.drafts.keep(Draft(path, None, template(name, kind, nested=customs.nested_type)))
    await shell.edit(path, 3)
    cast(IndexPane, shell.panes["index"]).editing.area.action_cursor_line_end()


async def _start_store(shell: Session) -> Store | None:
    snapshot = shell.snapshot
    own = auto_memory_store(snapshot)
    shared = shared_store(snapshot)
    choices = [
        ("Claude Code's auto memory\tyours alone; loads by itself", own),
        (f"{shared.label}\tin the repository", shared),
    ]
    store = await shell.choose("Start a store", choices)
    return store if store and await shell.review(start_store(store)) else None


async def do_external_edit(shell: Session) -> None:
    line, origin = shell.selected_line, shell.view
    unsaved = shell.drafts.take_up(shell.selected or "")
    document = draft_document(shell.snapshot, unsaved) if unsaved else shell.document
    await (await _index(shell)).editing.open_outside(document, line, origin)
