"""The rows that are always there: tabs, last result and keys."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from memtend_tui.keymap import VIEWS, label_for
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.text import ACCENT, QUIET, line


class Bar(Box):
    """One row. The right part gives way when there is no room."""

    DEFAULT_CSS = "Bar { height: 1; }"

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id, classes="bare")
        self.left, self.right = line(), line()

    def show(self, left: Text | None = None, right: Text | None = None) -> None:
        self.left = self.left if left is None else left
        self.right = self.right if right is None else right
        self.redraw()

    def move(self, steps: int) -> None:
        pass

    def text_at(self, y: int) -> Text:
        gap = self.size.width - cell_len(self.left.plain) - cell_len(self.right.plain)
        if gap >= 0:
            return line(self.left, " " * gap, self.right)
        left = self.left.copy()
        left.truncate(self.size.width, overflow="ellipsis")
        return left


def tabs(current: str, width: int) -> Text:
    text = line()
    for number, (name, title) in enumerate(VIEWS.items(), 1):
        if name == current:
            text.append(f" {number} {title} ", f"bold reverse {ACCENT}")
        else:
            text.append(f" {number}", ACCENT).append(f" {title}" if width >= 70 else "")
            text.append(" " if width >= 100 or number == list(VIEWS).index(current) else "")
    return text


def key_hints(hints: Sequence[tuple[str, str]], width: int) -> Text:
    """As many (action, word) pairs as fit."""
    text = line()
    for action, word in hints:
        hint = line((f" {label_for(action)}", f"bold {ACCENT}"), (f" {word} ", QUIET))
        if len(text) + len(hint) <= width:
            text.append_text(hint)
    return text
