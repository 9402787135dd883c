"""What panes and dialogs share: they answer actions, and say which keys matter now."""

from collections.abc import Callable, Coroutine, Mapping, Sequence
from typing import Any, ClassVar, TypeVar, cast

from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.worker import Worker

from memtend_engine import lazy
from memtend_engine.findings import Finding
from memtend_tui.keymap import key_label, label_for
from memtend_tui.widgets.box import Bar, Box, key_hints
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.text import BAD, line

Answer = TypeVar("Answer")
Hints = Sequence[tuple[str, str]]
WIDE = 120
"""From this many columns, boxes stand side by side."""
_FAR = 10**9


class Actions:
    """A `do_<action>` method answers a key of the keymap. It may be async, to await dialogs."""

    COMMANDS_HERE: ClassVar[dict[str, str]] = {}
    """Actions without a key, and their titles in the palette."""

    OWN_KEYS: ClassVar[dict[str, str]] = {}
    """Keys that mean something else here than in the keymap's groups, and their actions."""

    HINTS: Hints = ()
    """(action, word) pairs for the footer, most useful first."""
    _box_number = 0

    def in_background(self, group: str, work: Callable[[], Coroutine[Any, Any, Any]]) -> None:
        """Start `work`, and cancel what is still running in its group."""
        # Without a description Textual takes the repr of `work`, which can be a whole snapshot.
        _: Worker[Any] = cast(Widget, self).run_worker(work, group=group, description=group, exclusive=True)

    def hints(self) -> Hints:
        return self.HINTS

    def footer(self) -> Hints:
        """The hints, by their keys."""
        return [(self.key_for(action), word) for action, word in self.hints()]

    def menu(self) -> Hints:
        """(action, title) for all that this view can do with the current row. The app adds what any file allows."""
        return self.hints()

    def own_keys(self) -> Mapping[str, str]:
        """For keys that differ from row to row. An action such as `choose:2` calls `do_choose("2")`."""
        return self.OWN_KEYS

    def key_for(self, action: str) -> str:
        own = (key_label(key) for key, meant in self.own_keys().items() if meant == action)
        return next(own, None) or label_for(action)

    def typing_keys(self) -> frozenset[str]:
        """Keys that still act while a field has the focus: by default, those that steer a list beside it."""
        return frozenset({"enter", "up", "down", "pageup", "pagedown"})

    def boxes(self) -> Sequence[Box]:
        """Those that the movement keys can steer, in tab order."""
        return ()

    @property
    def box(self) -> Box | None:
        boxes = self.boxes()
        return boxes[self._box_number % len(boxes)] if boxes else None

    def activate(self, box: Box) -> None:
        self._box_number = list(self.boxes()).index(box)
        for other in self.boxes():
            other.set_class(other is box, "active")
            if hasattr(other, "lit"):
                other.lit = other is box
                other.redraw()

    def _step_box(self, steps: int) -> None:
        if boxes := self.boxes():
            self.activate(boxes[(self._box_number + steps) % len(boxes)])

    def _step(self, steps: int = 0, pages: int = 0) -> None:
        if box := self.box:
            box.move(steps + pages * max(1, box.size.height - 1))

    def do_down(self) -> None:
        self._step(1)

    def do_up(self) -> None:
        self._step(-1)

    def do_top(self) -> None:
        self._step(-_FAR)

    def do_bottom(self) -> None:
        self._step(_FAR)

    def do_page_down(self) -> None:
        self._step(pages=1)

    def do_page_up(self) -> None:
        self._step(pages=-1)

    def do_right(self) -> None:
        self._step_box(1)

    def do_left(self) -> None:
        self._step_box(-1)


class Pane(Actions, Vertical):
    BEFORE_SCAN: ClassVar[frozenset[str]] = frozenset()
    """The actions that it can answer before the first scan is in."""

    def __init_subclass__(cls) -> None:
        # Scoped rules could not depend on the screen's `.wide` and `.narrow`.
        cls.SCOPED_CSS = False
        super().__init_subclass__()

    @property
    def mode(self) -> Actions:
        """What answers the keys first: the pane itself, unless something such as an editor is open in it."""
        return self

    def bookmark(self) -> Callable[[], None]:
        """Call the result to bring the cursor back to this row, as soon as the list has it again."""
        lists = [box for box in self.boxes() if isinstance(box, RowList)]
        return lists[0].bookmark() if lists else lambda: None

    def refill(self) -> None:
        """Show `shell.report`. Called on entering and on each new report, once there is one."""

    def entered(self) -> None:
        """The user has come to this view. Follow `shell.selected` here."""

    def chosen_paths(self) -> list[str]:
        """The files that are ticked, or that the current row stands for. By default, the selected file is meant."""
        return []

    def reveal(self, finding: Finding) -> None:
        """Show a finding whose `view` is this pane."""


class Dialog(Actions, ModalScreen[Answer | None]):
    """Fills the screen unless it has the class `small`. Escape answers None."""

    AUTO_FOCUS = "Input, TextArea"
    parts: Sequence[Widget] = ()
    """What it shows, from the top."""
    _resumed = False
    _given: tuple[Any] | None = None

    @lazy
    def status(self) -> Bar:
        return Bar(id="status")

    @lazy
    def keys(self) -> Bar:
        return Bar(id="keys")

    @property
    def takes_keys(self) -> bool:
        """Drawn, and with the cursor in its field if it opens with one."""
        return self.is_mounted and self._resumed

    def on_screen_resume(self) -> None:
        self.call_next(setattr, self, "_resumed", True)
        if self._given and self.app.screen is self:
            super().dismiss(*self._given)

    def dismiss(self, result: Answer | None = None) -> AwaitComplete:
        """Only the first answer counts. It waits for any dialog on top, which Textual would close instead."""
        if self._given is None:
            self._given = (result,)
            if self.app.screen is self:
                return super().dismiss(result)
        return AwaitComplete()

    def content(self) -> ComposeResult:
        yield from self.parts

    def boxes(self) -> Sequence[Box]:
        return [part for part in self.parts if isinstance(part, Box)]

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield from self.content()
        with Vertical(classes="foot"):
            yield self.status
            yield self.keys

    def on_mount(self) -> None:
        self.show_hints()
        if box := self.box:
            self.activate(box)

    def say(self, text: str, *, error: bool = False) -> None:
        self.status.show(line((f" {text}", BAD if error else "")))

    def show_hints(self) -> None:
        self.keys.show(key_hints(self.footer(), self.app.size.width))

    def do_cancel(self) -> None:
        self.dismiss(None)

    def do_quit(self) -> None:
        self.do_cancel()
