"""Keys that arrive in a burst, as over a slow link, must act in the order in which they were typed."""

import asyncio
from contextlib import suppress

from textual.events import Key
from textual.widget import Widget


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
