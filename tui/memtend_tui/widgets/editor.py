"""The text area, with highlighting and with nothing unsafe on screen."""

from collections.abc import Collection

from rich.text import Text
from textual.events import Key
from textual.widgets import TextArea

from memtend_engine.text import masked_as_before, shown
from memtend_tui.widgets.field import act_in_turn
from memtend_tui.widgets.reader import highlight


class Editor(TextArea):
    def __init__(self, text: str = "", *, numbered: bool = True, id: str | None = None) -> None:
        self.header_lines = 0
        self.guarded: frozenset[int] = frozenset()
        self.opened = text
        """What was masked in this text stays masked, and so do the `secrets` of its file."""
        self.secrets: Collection[str] = ()
        self._masked: list[str] | None = None
        super().__init__(text, show_line_numbers=numbered, highlight_cursor_line=False, id=id)
        self.cursor_blink = False

    async def on_key(self, event: Key) -> None:
        await act_in_turn(self, event)

    def _build_highlight_map(self) -> None:
        """Textual calls this after each change to the text."""
        super()._build_highlight_map()
        # A private key or a repeated password is recognised only in the whole text, not line by line.
        masked = masked_as_before(self.opened, self.text, self.secrets)
        self._masked = None if masked == self.text else shown(masked).split("\n")

    def _recompute_cursor_offset(self) -> None:
        """An undo resizes the view before it moves the cursor, which may then be past the end."""
        self._cursor_offset = self.wrapped_document.location_to_offset(self.clamp_visitable(self.cursor_location))

    def get_line(self, line_index: int) -> Text:
        masked = self._masked[line_index : line_index + 1] if self._masked else None
        text = Text(masked[0] if masked else shown(self.document.get_line(line_index)), end="", no_wrap=True)
        if line_index + 1 in self.guarded:
            text.stylize("dim italic")
            return text
        return highlight(text, line_index < self.header_lines)

    @staticmethod
    def can_hold(text: str) -> bool:
        """A text area rewrites unusual line breaks, and crawls on a huge text."""
        return len(text) < 1_000_000 and "\n".join(f"{text}.".splitlines()) == f"{text}."
