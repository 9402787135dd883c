"""One line of typing."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from textual.events import Key
from textual.widget import Widget
from textual.widgets import Input

from memtend_engine.text import shown, visible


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


def typable(text: str) -> str:
    """A field cannot mask a secret, so it starts empty instead."""
    return text if shown(text) == text else ""


async def act_in_turn(widget: Widget, event: Key) -> None:
    """Textual runs a binding only once its key has bubbled up to the app, after the letters that followed it."""
    for binding in widget._bindings.key_to_bindings.get(event.key, ()):
        if await widget.app.run_action(binding.action, widget):
            event.stop()
            event.prevent_default()
            return


async def caught_up(widget: Widget) -> None:
    """Wait until the widget has taken in the keys sent to it, and then the changes that they caused."""
    for _ in range(2):
        done = asyncio.Event()
        if widget.call_later(done.set):
            with suppress(TimeoutError):
                await asyncio.wait_for(done.wait(), 2)
