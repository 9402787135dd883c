"""A list whose items wrap."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text

from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.text import line


class Paragraph(NamedTuple):
    """`lead` is a line of its own above the text."""

    gutter: Text
    text: Text
    lead: Text | None = None


class ParagraphList(RowList[tuple[int, bool, Text]]):
    """The cursor rests on an item's first row."""

    def __init__(self, moved: Callable[[], object] = lambda: None, *, id: str) -> None:
        super().__init__(
            lambda row, _: row[2], key=lambda row: row[:2], selectable=lambda row: row[1], moved=moved, id=id
        )
        self._paragraphs: Sequence[Paragraph] = ()
        self.add_class("open")

    @property
    def position(self) -> int | None:
        return self.current[0] if self.current else None

    def show(self, paragraphs: Sequence[Paragraph], *, keep: bool) -> None:
        self._paragraphs = paragraphs
        rows = []
        for n, (gutter, text, lead) in enumerate(paragraphs):
            room = max(8, self.size.width - 3 - gutter.cell_len)
            parts = [*([lead] if lead else []), *text.wrap(self.app.console, room, overflow="fold", no_wrap=False)]
            rows += [(n, not i, line(" " * gutter.cell_len if i else gutter, part)) for i, part in enumerate(parts)]
        self.fill(rows, keep=keep)
        if self.has_class("snug"):
            self.styles.max_height = max(2, len(rows)) + 1

    def on_resize(self) -> None:
        self.show(self._paragraphs, keep=True)

    def _reveal(self) -> None:
        super()._reveal()
        rows = sum(row[0] == self.position for row in self.items[self.cursor : self.cursor + self.size.height])
        self.top = max(self.top, self.cursor + rows - self.size.height) if self.size.height else 0
