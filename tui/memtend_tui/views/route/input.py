"""What the routing wizard has the user type: the fact, and its details."""

from collections.abc import Callable
from typing import Any

from textual import events

from memtend_engine.features.routing import Filing, fact_title, open_details
from memtend_tui.session.session import Session
from memtend_tui.widgets.editor import Editor

_DETAILS = {
    "title": ("Title", "names the new file"),
    "why": ("Why?", "the reason; Enter skips"),
    "how": ("How to apply it?", "Enter skips"),
    "schedule": ("How often?", "every Friday at 9, or 0 9 * * 5"),
    "source": ("Source", "for the Timeline line"),
}


class FactEditor(Editor):
    """Enter is taken here, in turn with the letters, so that it never overtakes the end of the fact."""

    def __init__(self, submitted: Callable[[], object]) -> None:
        super().__init__(numbered=False)
        self._submitted = submitted

    async def _on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.stop()
            event.prevent_default()
            self._submitted()


async def ask_detail(shell: Session, filing: Filing, field: str | None) -> Filing | None:
    """Without a `field`, it first asks which."""
    field = field or await shell.choose("Change", [(title, name) for name, (title, _) in _DETAILS.items()])
    if not field:
        return None
    title, hint = _DETAILS[field]
    value = await shell.ask_text(title, fact_title(filing) if field == "title" else getattr(filing, field), hint)
    change: dict[str, Any] = {field: value}
    return None if value is None else filing._replace(**change)


async def ask_open_details(shell: Session, filing: Filing) -> Filing | None:
    for field in open_details(filing):
        if (answered := await ask_detail(shell, filing, field)) is None:
            return None
        filing = answered
    return filing
