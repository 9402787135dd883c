"""The text area, with highlighting and with nothing unsafe on screen."""

from rich.text import Text
from textual.widgets import TextArea

from memtend_engine.formats.display import shown
from memtend_tui.widgets.markdown import highlight


class Editor(TextArea):
    def __init__(self, text: str = "", *, numbered: bool = True, id: str | None = None) -> None:
        self.header_lines = 0
        self.guarded: frozenset[int] = frozenset()
        super().__init__(text, show_line_numbers=numbered, highlight_cursor_line=False, id=id)
        self.cursor_blink = False

    def get_line(self, line_index: int) -> Text:
        text = Text(shown(self.document.get_line(line_index)), end="", no_wrap=True)
        if line_index + 1 in self.guarded:
            text.stylize("dim italic")
            return text
        return highlight(text, line_index < self.header_lines)

    @staticmethod
    def can_hold(text: str) -> bool:
        """A text area rewrites unusual line breaks, and crawls on a huge text."""
        return len(text) < 1_000_000 and "\n".join(f"{text}.".splitlines()) == f"{text}."
