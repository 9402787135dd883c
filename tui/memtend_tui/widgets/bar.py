"""The rows that are always there: tabs, last result and keys."""

from collections.abc import Collection, Sequence

from rich.cells import cell_len
from rich.text import Text

from memtend_tui.keymap import VIEWS, label_for
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.text import ACCENT, BAD, CAUTION, QUIET, fit_name, line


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


def tabs(current: str, width: int, shown: Collection[str]) -> Text:
    text, after_current = line(), False
    for number, (name, title) in enumerate(VIEWS.items(), 1):
        if name == current:
            text.append(f"{' ' * (number > 1)}").append(f" {number} {title} ", f"bold reverse {ACCENT}")
        elif name in shown:
            gap = "  " if width >= 100 and not after_current else " "
            text.append(f"{gap}{number}", ACCENT).append(f" {title}" if width >= 70 else "")
        after_current = name == current
    return text


def project_label(name: str, index_share: float | None, room: int) -> Text:
    """The project, and how full its index is where there is room for both."""
    label = line((fit_name(name, max(0, room - 2)).rstrip(), "bold"))
    if index_share is not None and cell_len(name + (load := f" · index {index_share:.0%} full")) <= room - 2:
        label.append(load, BAD if index_share > 1 else CAUTION if index_share >= 0.9 else QUIET)
    return line(label, " ")


def key_hints(hints: Sequence[tuple[str, str]], width: int) -> Text:
    """As many (action, word) pairs as fit."""
    text = line()
    for action, word in hints:
        hint = line((f" {label_for(action)}", f"bold {ACCENT}"), (f" {word} ", QUIET))
        if len(text) + len(hint) <= width:
            text.append_text(hint)
    return text
