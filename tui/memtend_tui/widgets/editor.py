"""The text area, with highlighting and with nothing unsafe on screen."""

import re
from bisect import bisect_left
from collections.abc import Collection
from functools import cached_property

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.document._wrapped_document import WrappedDocument
from textual.events import Key
from textual.geometry import Offset
from textual.strip import Strip
from textual.widgets import TextArea

from memtend_engine.text import masked_as_before, shown
from memtend_tui.widgets.field import act_in_turn
from memtend_tui.widgets.reader import highlight


class _Wrapped(WrappedDocument):
    @property
    def height(self) -> int:
        """Textual adds up every line's height for each row that it draws, which slows typing in a long file."""
        return len(self._offset_to_line_info)


class Editor(TextArea):
    def __init__(self, text: str = "", *, numbered: bool = True) -> None:
        self.header_lines = 0
        self.guarded: frozenset[int] = frozenset()
        self.opened = text
        """What was masked in this text stays masked, and so do the `secrets` of its file."""
        self.secrets: Collection[str] = ()
        self.marks: dict[int, str] = {}
        """By line number, the style of a mark in the gutter."""
        self.matches: list[tuple[int, int]] = []
        self._match_length = 0
        super().__init__(text, show_line_numbers=numbered, highlight_cursor_line=False)
        self.cursor_blink = False

    async def on_key(self, event: Key) -> None:
        await act_in_turn(self, event)

    def _build_highlight_map(self) -> None:
        """Textual calls this after each change to the text."""
        super()._build_highlight_map()
        self.wrapped_document.__class__ = _Wrapped
        vars(self).pop("_masked", None)

    @cached_property
    def _masked(self) -> list[str] | None:
        """Worked out when it is drawn, so that keys which come in a burst share the cost."""
        # A private key or a repeated password is recognised only in the whole text, not line by line.
        masked = masked_as_before(self.opened, self.text, self.secrets)
        return None if masked == self.text else shown(masked).split("\n")

    def _recompute_cursor_offset(self) -> None:
        """An undo resizes the view before it moves the cursor, which may then be past the end."""
        self._cursor_offset = self.wrapped_document.location_to_offset(self.clamp_visitable(self.cursor_location))

    @property
    def shown_lines(self) -> list[str]:
        """With secrets masked."""
        return self._masked or self.document.lines

    def find(self, words: str) -> None:
        """It searches what is shown, or the count of matches would spell out a secret."""
        pattern, lines = re.compile(re.escape(words), re.IGNORECASE), self.shown_lines if words else ()
        self.matches = [(row, match.start()) for row, text in enumerate(lines) for match in pattern.finditer(text)]
        self._match_length = len(words)
        self.redraw()

    def redraw(self) -> None:
        self._line_cache.clear()
        self.refresh()

    def jump_to(self, row: int, column: int = 0) -> None:
        """A place that is out of view comes to the middle, with its surroundings."""
        place = self.clamp_visitable((row, column))
        y = self.wrapped_document.location_to_offset(place).y - self.scroll_offset.y
        self.move_cursor(place, center=not 0 <= y < self.size.height)

    def render_line(self, y: int) -> Strip:
        strip, y, at = super().render_line(y), y + self.scroll_offset.y, self.gutter_width - 2
        if self.marks and y < self.wrapped_document.height:
            row, _ = self.wrapped_document.offset_to_location(Offset(0, y))
            if style := self.marks.get(row + 1):
                mark = Strip([Segment("▌", self.rich_style + Style.parse(style))])
                return Strip.join([strip.crop(0, at), mark, strip.crop(at + 1)])
        return strip

    def get_line(self, line_index: int) -> Text:
        masked = self._masked[line_index : line_index + 1] if self._masked else None
        text = Text(masked[0] if masked else shown(self.document.get_line(line_index)), end="", no_wrap=True)
        if line_index + 1 in self.guarded:
            text.stylize("dim italic")
        else:
            highlight(text, line_index < self.header_lines)
        first, last = (bisect_left(self.matches, (row, 0)) for row in (line_index, line_index + 1))
        for row, column in self.matches[first:last]:
            style = "bold cyan" if (row, column) == self.cursor_location else "yellow"
            text.stylize(f"not dim reverse {style}", column, column + self._match_length)
        return text

    @staticmethod
    def can_hold(text: str) -> bool:
        """A text area rewrites unusual line breaks, and crawls on a huge text."""
        return len(text) < 1_000_000 and "\n".join(f"{text}.".splitlines()) == f"{text}."
