"""The answers to the question on screen, side by side, each with its key."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from memtend_tui.widgets.box import Box
from memtend_tui.widgets.text import ACCENT, fit, line

_GAP = "   "


class Option(NamedTuple):
    key: str
    words: str
    is_showing: bool = False
    """Its change is the one on screen."""


class Choices(Box):
    """It has at least `rows` rows, so that a move of the cursor seldom shifts the boxes above it."""

    DEFAULT_CSS = "Choices { height: 4; }"

    def __init__(self, *, rows: int = 2, id: str | None = None) -> None:
        super().__init__(id=id)
        self._least_rows, self._height = rows, 0
        self._options: Sequence[Option] = ()
        self._lines: list[Text] = []

    def show(self, title: str, options: Sequence[Option]) -> None:
        self.set_title(title)
        self._options = options
        self.on_resize()

    def on_resize(self) -> None:
        width, self._lines = (self.size.width or self.app.size.width) - 1, []
        for key, words, is_showing in self._options:
            said = line((key, f"bold {ACCENT}"), " ", fit(words, width - len(key) - 1).rstrip())
            if is_showing:
                said.stylize(f"bold reverse {ACCENT}")
            if self._lines and self._lines[-1].cell_len + len(_GAP) + said.cell_len <= width:
                self._lines[-1] = line(self._lines[-1], _GAP, said)
            else:
                self._lines.append(said)
        if (height := max(self._least_rows, len(self._lines)) + 2) != self._height:
            self.styles.height = self._height = height  # setting it lays out the whole screen again
        self.redraw()

    def text_at(self, y: int) -> Text:
        return line(" ", self._lines[y]) if y < len(self._lines) else line()
