"""Markdown source, highlighted one line at a time."""

import re
from collections.abc import Collection, Iterator

from rich.text import Text

from memtend_engine.model import Document
from memtend_engine.text.secrets import shown
from memtend_tui.widgets.reader import Hanging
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


def highlight(text: Text, in_header: bool) -> Text:
    if in_header:
        if key := _KEY.match(text.plain):
            text.stylize(QUIET if key[0] == "---" else "blue", 0, key.end())
        return text
    for pattern, style in _STYLES:
        for match in pattern.finditer(text.plain, 0, 4000):
            text.stylize(style, *match.span())
    return text


def source_lines(
    document: Document, first: int = 1, marked: Collection[int] = (), text: str | None = None
) -> Iterator[Hanging]:
    """Numbered lines from `first`, of the document or of `text` in its place."""
    source = document.text if text is None else text
    lines = (shown(source) if "PRIVATE KEY" in source else source).removesuffix("\n").split("\n")
    for number, written in enumerate(lines[first - 1 :], first):
        gutter = line((f"{number:3}", QUIET), ("▌", "yellow") if number in marked else " ")
        yield Hanging(gutter, highlight(line(starless(written)), number <= document.header.last_line))
