"""The questions that any pane or flow can put to the user. Each dialog is imported when first needed."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from textual.app import App

from memtend_tui.widgets.screens import Dialog

if TYPE_CHECKING:
    from memtend_tui.widgets.reader import Line

Value = TypeVar("Value")


class Asking(App[None], inherit_bindings=False):
    async def ask(self, dialog: Dialog[Value]) -> Value | None:
        return await self.push_screen_wait(dialog)

    async def ask_text(self, title: str, value: str = "", placeholder: str = "") -> str | None:
        from memtend_tui.dialogs.ask import AskText

        return await self.ask(AskText(title, value, placeholder))

    async def edit_text(self, title: str, text: str) -> str | None:
        from memtend_tui.dialogs.ask import EditText

        return await self.ask(EditText(title, text))

    async def choose(self, title: str, choices: Sequence[tuple[str, Value]], message: str = "") -> Value | None:
        """`choices` are (label, value) pairs; in a label, what follows a tab is an aside."""
        from memtend_tui.dialogs.ask import Choose

        answer = await self.ask(Choose(title, choices, message))
        return answer[0] if answer else None

    async def confirm(self, title: str, message: str, yes: str) -> bool:
        return bool(await self.choose(title, [("Cancel", False), (yes, True)], message))

    async def read(self, title: str, lines: Iterable["Line"]) -> None:
        from memtend_tui.dialogs.ask import Page

        await self.ask(Page(title, lines))
