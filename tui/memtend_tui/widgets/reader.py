"""Scrolling text, wrapped only as far as it is read, and Markdown source highlighted for it."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from memtend_engine.model import Document
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.text import QUIET, line, starless

_KEY = re.compile(r"\s*[\w.-]+:|---")
_STYLES = (
    (re.compile(r"^#{1,6} .*"), "bold magenta"),
    (re.compile(r"^\s*(?:[-*+>]|\d+\.) "), "yellow"),
    (re.compile(r"\*\*[^*\n]{1,300}\*\*"), "bold"),
    (re.compile(r"~~[^~\n]{1,300}~~|<!--.{0,300}?-->"), QUIET),
    (re.compile(r"\[\[[^\[\]]{1,200}\]\]|\[[^\[\]]{0,200}\]\([^()]{1,300}\)"), "cyan"),
    (re.compile(r"`[^`]{1,300}`|^\s*```.*"), "green"),
)


class Hanging(NamedTuple):
    """A line whose wrapped part is indented past `gutter`. Without `wrap` it is cut instead."""

    gutter: Text
    text: Text
    wrap: bool = True
    essential: bool = True


Line = Text | Hanging


class Reader(Box):
    """`resized` is for an owner that fits its text to the room."""

    def __init__(
        self,
        title: str = "",
        *,
        id: str | None = None,
        classes: str | None = None,
        resized: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(title, id=id, classes=classes)
        self._resized = resized
        self._source: Iterator[Line] = iter(())
        self._taken: list[Line] = []
        self._rows: list[tuple[Text, bool]] = []
        self._wrapped = 0
        self._width = 0

    def show(
        self, lines: Iterable[Line], *, title: str | None = None, aside: str = "", keep_place: bool = False
    ) -> None:
        """`lines` may be a generator; only what comes into view is taken from it."""
        self._source, self._taken, self._rows, self._wrapped = iter(lines), [], [], 0
        self.top = self.top if keep_place else 0
        if title is not None:
            self.set_title(title, aside)
        self.move(0)

    @property
    def shows_all(self) -> bool:
        """Whether everything essential is on screen."""
        self._extend(self.size.height + 20)
        is_drawn = self.size.height > 0 and self.top == 0
        return is_drawn and not any(essential for _, essential in self._rows[self.size.height :])

    def on_resize(self) -> None:
        self._resized()

    def move(self, steps: int) -> None:
        self._extend(self.top + steps + self.size.height)
        self.top = max(0, min(self.top + steps, len(self._rows) - self.size.height))
        self.redraw()

    def _extend(self, rows: int) -> None:
        if self._width != self.size.width:
            self._width, self._rows, self._wrapped = self.size.width, [], 0
        while len(self._rows) < rows and self._width:
            if self._wrapped == len(self._taken):
                if (item := next(self._source, None)) is None:
                    return
                self._taken.append(item)
            self._rows += self._wrap(self._taken[self._wrapped])
            self._wrapped += 1

    def _wrap(self, item: Line) -> list[tuple[Text, bool]]:
        gutter, text, wrap, essential = item if isinstance(item, Hanging) else Hanging(line(" "), item)
        margin = cell_len(gutter.plain)
        room = max(4, self._width - margin - 1)
        if cell_len(text.plain) <= room:
            parts = [text]
        elif wrap:
            parts = list(text.wrap(self.app.console, room, overflow="fold", no_wrap=False))
        else:
            parts = [text.copy()]
            parts[0].truncate(room, overflow="ellipsis")
        return [(line(" " * margin if n else gutter, part), essential) for n, part in enumerate(parts)]

    def text_at(self, y: int) -> Text:
        n = self.top + y
        self._extend(n + 2)
        if n >= len(self._rows):
            return line()
        row = self._rows[n][0]
        if y == self.size.height - 1 and n + 1 < len(self._rows):
            row = row.copy()
            row.truncate(self._width - 1, pad=True)
            row.append("↓", "cyan")
        return row


def highlight(text: Text, in_header: bool) -> Text:
    if in_header:
        if key := _KEY.match(text.plain):
            text.stylize(QUIET if key[0] == "---" else "blue", 0, key.end())
        return text
    for pattern, style in _STYLES:
        for match in pattern.finditer(text.plain, 0, 4000):
            text.stylize(style, *match.span())
    return text


def first_text_line(document: Document) -> int:
    return document.body_line + (not document.line(document.body_line))


def source_lines(document: Document, first: int = 1, marked: Collection[int] = ()) -> Iterator[Hanging]:
    """Numbered lines from `first`."""
    lines = document.text.removesuffix("\n").split("\n")
    for number, written in enumerate(lines[first - 1 :], first):
        gutter = line((f"{number:3}", QUIET), ("▌", "yellow") if number in marked else " ")
        yield Hanging(gutter, highlight(line(starless(written)), number <= document.header.last_line))
