"""The index's summaries in one list, to be reworded by hand while a count shows what that saves."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult

from memtend_engine.features.sweep import Rewording
from memtend_engine.store import Hook
from memtend_tui.widgets.box import Box, set_title
from memtend_tui.widgets.field import Field, typable
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Dialog, Hints
from memtend_tui.widgets.text import GOOD, QUIET, fit, line, starless


class RewordSummaries(Dialog[bool]):
    """What is typed goes into `rewording`, so that it is still there if the review is turned down."""

    DEFAULT_CSS = "RewordSummaries Reader { height: 8; }"

    def __init__(self, rewording: Rewording, problem: str = "") -> None:
        super().__init__()
        self._rewording, self._problem = rewording, problem
        self.rows: RowList[Hook] = RowList(self._draw, moved=self._take_up, classes="open")
        self.old = Reader(classes="open")
        self.field = Field(placeholder="leave empty to keep the old words", changed=self._typed)
        self._in_hand: tuple[Hook, str] | None = None
        self._is_warned = False

    def content(self) -> ComposeResult:
        yield from (self.rows, self.old, self.field)

    def on_mount(self) -> None:
        self.rows.fill(self._rewording.hooks)
        self.rows.go_to(lambda hook: hook in self._rewording.changed)
        self._take_up()
        if self._problem:
            self.say(self._problem, error=True)

    def boxes(self) -> Sequence[Box]:
        return (self.rows,)

    def hints(self) -> Hints:
        return (("open", "next"), ("↑↓", "choose"), ("^u", "clear"), ("save", "review them all"), ("cancel", "cancel"))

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
