"""The limits of an index, and the line at which it is cut."""

from collections.abc import Sequence
from typing import NamedTuple

from memtend_engine.memo import remembered
from memtend_engine.model import Document, Settings
from memtend_engine.text.index import IndexLine, LineKind
from memtend_engine.text.words import utf16_length

INDEX_LINES = 200
INDEX_UNITS = 25_000
NEARLY_FULL = 0.9


class IndexLoad(NamedTuple):
    """`units` are UTF-16 code units. `cut` is the first line of the file that is lost."""

    lines: int
    units: int
    line_limit: int
    unit_limit: int
    cut: int | None

    @property
    def share(self) -> float:
        return max(self.lines / self.line_limit, self.units / self.unit_limit)

    @property
    def by_lines(self) -> bool:
        """Whether the line limit is the nearer of the two."""
        return self.lines / self.line_limit >= self.units / self.unit_limit

    def reaches(self, line: int) -> bool:
        return self.cut is None or line < self.cut

    def __str__(self) -> str:
        if self.by_lines:
            return f"{self.lines:,}/{self.line_limit:,} lines"
        return f"{self.units:,}/{self.unit_limit:,} characters"


def is_limited(index: Document) -> bool:
    """The limits are Claude Code's, and Qwen Code has the same."""
    return index.store.harness in (None, "claude-code", "qwen")


@remembered
def ending_size(index: Document) -> int:
    return 2 if b"\r\n" in index.raw else 1


def measure(index: Document, lines: Sequence[IndexLine], settings: Settings) -> IndexLoad:
    line_limit = settings.limits.get("claude-code.index-lines", INDEX_LINES)
    unit_limit = settings.limits.get("claude-code.index-characters", INDEX_UNITS)
    loaded = [(n, line) for n, line in enumerate(lines, 1) if line.kind is not LineKind.HIDDEN]
    filled = [position for position, (_, line) in enumerate(loaded) if line.kind is not LineKind.BLANK]
    loaded = loaded[filled[0] : filled[-1] + 1] if filled else []
    ending = ending_size(index)
    units, cut = -ending, None
    for count, (number, line) in enumerate(loaded, 1):
        units += utf16_length(line.text) + ending
        if cut is None and (count > line_limit or units > unit_limit):
            cut = number
    return IndexLoad(len(loaded), max(units, 0), line_limit, unit_limit, cut if is_limited(index) else None)
