"""Small dialogs: a line of text, a longer text, one of several choices, or a page to read."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from rich.text import Text
from textual.app import ComposeResult

from memtend_engine.model import Document
from memtend_tui.widgets.box import Box, set_title
from memtend_tui.widgets.field import Field
from memtend_tui.widgets.reader import Line, Reader, first_text_line
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Dialog, Hints
from memtend_tui.widgets.text import QUIET, fit, line

Value = TypeVar("Value")
_FILTER_FROM = 9


class AskText(Dialog[str]):
    def __init__(self, title: str, value: str, placeholder: str) -> None:
        super().__init__(classes="small")
        self.field = Field(value, placeholder=placeholder)
        set_title(self.field, title)

    def content(self) -> ComposeResult:
        yield self.field

    def hints(self) -> Hints:
        return (("open", "go on"), ("cancel", "cancel"))

    def do_open(self) -> None:
        self.dismiss(self.field.value.strip())


class EditText(Dialog[str]):
    """Given the `document` that the text will be, it starts below the header, which a stray key would break."""

    def __init__(self, title: str, text: str, document: Document | None = None) -> None:
        from memtend_tui.widgets.editor import Editor

        super().__init__()
        self.editor = Editor(text)
        self._original = text
        self._start = first_text_line(document) if document else 1
        self.editor.header_lines = document.header.last_line if document else 0
        set_title(self.editor, title)

    def on_mount(self) -> None:
        self.editor.move_cursor((min(self._start, self.editor.document.line_count) - 1, 0))

    def content(self) -> ComposeResult:
        yield self.editor

    def hints(self) -> Hints:
        return (("save", "go on to the review"), ("cancel", "cancel"))

    def typing_keys(self) -> frozenset[str]:
        return frozenset()

    def do_save(self) -> None:
        self.dismiss(self.editor.text)

    def do_cancel(self) -> None:
        if self.editor.text == self._original:
            self.dismiss(None)
        else:
            self._original = self.editor.text
            self.say("Esc again throws this text away; ^s keeps it.", error=True)


class Choose(Dialog[tuple[Value]], Generic[Value]):
    """The answer is wrapped in a tuple, so that None can be a choice. A long list filters as you type."""

    def __init__(self, title: str, choices: Sequence[tuple[str, Value]], message: str = "") -> None:
        super().__init__(classes="small")
        self._choices, self._message = choices, message
        self.field = Field(placeholder="type to filter", changed=self._filter) if len(choices) >= _FILTER_FROM else None
        self.rows: RowList[tuple[str, Value]] = RowList(_draw_choice, empty="Nothing matches.")
        self._note = Reader(classes="open")
        set_title(self._note if message else self.field or self.rows, title)

    def content(self) -> ComposeResult:
        # The choices are never pushed off a small screen, where the cursor could not be seen.
        room = self.app.size.height - 4 - 2 * bool(self.field)
        shown = max(1, min(len(self._choices), 12, room - 3 * bool(self._message)))
        self.rows.styles.height = shown + 2
        if self._message:
            width = max(20, min(76, self.app.size.width) - 12)
            needed = 1 + sum(1 + len(part) // width for part in self._message.split("\n"))
            self._note.styles.height = max(2, min(needed, room - shown))
            self._note.show([line(part) for part in self._message.split("\n")])
            yield self._note
        if self.field:
            yield self.field.add_class("open")
        self.rows.fill(self._choices)
        yield self.rows

    def _filter(self, query: str) -> None:
        words = query.casefold().split()
        matching = [choice for choice in self._choices if all(word in choice[0].casefold() for word in words)]
        self.rows.fill(sorted(matching, key=lambda c: not c[0].casefold().startswith(query.casefold())), keep=False)

    def boxes(self) -> Sequence[Box]:
        return (self.rows,)

    def hints(self) -> Hints:
        return (("↑↓", "choose"), ("open", "go on"), ("cancel", "cancel"))

    def do_open(self) -> None:
        if choice := self.rows.current:
            self.dismiss((choice[1],))


def _draw_choice(choice: tuple[str, object], width: int) -> Text:
    """What follows a tab is an aside."""
    label, _, aside = choice[0].partition("\t")
    if not aside:
        return line(fit(label, width))
    left = min(width, max(len(label) + 2, width // 2))
    return line(fit(label, left), (fit(aside, width - left), QUIET))


class Page(Dialog[None]):
    def __init__(self, title: str, lines: Iterable[Line]) -> None:
        super().__init__()
        self.reader = Reader(title)
        self.reader.show(lines)

    def content(self) -> ComposeResult:
        yield self.reader

    def boxes(self) -> Sequence[Box]:
        return (self.reader,)

    def hints(self) -> Hints:
        return (("j/k", "scroll"), ("cancel", "close"))

    def do_open(self) -> None:
        self.do_cancel()

    do_help = do_open
