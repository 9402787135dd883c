"""One line of typing."""

from collections.abc import Callable

from textual.events import Key
from textual.widgets import Input

from memtend_engine.text.secrets import visible
from memtend_tui.widgets.key_order import act_in_turn


class Field(Input):
    def __init__(
        self, value: str = "", *, placeholder: str = "", changed: Callable[[str], object] = lambda _: None
    ) -> None:
        super().__init__(visible(value), placeholder, compact=True, select_on_focus=False)
        self.cursor_blink = False
        self._changed = changed

    async def on_key(self, event: Key) -> None:
        await act_in_turn(self, event)

    def replace(self, text: str, start: int, end: int) -> None:
        super().replace(visible(text), start, end)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._changed(self.value)
