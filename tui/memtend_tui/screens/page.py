"""A page of text to read and close."""

from collections.abc import Iterable, Sequence

from textual.app import ComposeResult

from memtend_tui.view import Dialog, Hints
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.reader import Line, Reader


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
