"""One line of typing."""

from collections.abc import Callable

from textual.widgets import Input

from memtend_engine.formats.display import visible


class Field(Input):
    def __init__(
        self, value: str = "", *, placeholder: str = "", changed: Callable[[str], object] = lambda _: None
    ) -> None:
        super().__init__(visible(value), placeholder, compact=True, select_on_focus=False)
        self.cursor_blink = False
        self._changed = changed

    def replace(self, text: str, start: int, end: int) -> None:
        super().replace(visible(text), start, end)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._changed(self.value)
