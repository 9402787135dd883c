"""The rows that show what one harness loads."""

from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.instructions.load import Load
from memtend_engine.model.load import Loaded
from memtend_engine.text.secrets import shown
from memtend_engine.text.words import estimate_tokens
from memtend_tui.widgets.reader import Line, highlight
from memtend_tui.widgets.text import BAD, CAUTION, QUIET, line, starless


class LoadRow(NamedTuple):
    """A file, a remark on one of its lines, or without a path a divider."""

    path: str | None
    text: str = ""
    style: str = ""
    line: int = 1
    item: Loaded | None = None
    number: int = 0
    excerpts: tuple[Loaded, ...] = ()


def file_rows(load: Load) -> Iterator[LoadRow]:
    def rows(item: Loaded) -> Iterator[LoadRow]:
        yield LoadRow(item.path, item=item)
        if item.cut:
            yield LoadRow(item.path, f"  ╌╌ {item.loss}: {item.lost:,} {item.unit} lost " + "╌" * 6, BAD, item.cut[0])
        if item.note:
            yield LoadRow(None, f"  {item.note}", CAUTION if (item.share or 0) > 1 else QUIET)
        for broken in (broken for broken in load.broken if broken.source is item.document):
            words = f"{'  ' * item.depth}└ @{broken.written.target}: {broken.why}"
            yield LoadRow(item.path, words, BAD, broken.written.line)

    yield from (row for item in load.at_start for row in rows(item))
    for label, items in load.excerpts.items():
        tokens = sum(estimate_tokens(item.text) for item in items)
        yield LoadRow(items[0].path, f"{label}, about {tokens:,} tokens", line=0, excerpts=tuple(items))
    if load.later:
        yield LoadRow(None, "── not at the start ──", QUIET)
    yield from (row for item in load.later for row in rows(item))


def as_loaded(item: Loaded) -> Iterator[Line]:
    if item.when:
        yield line(
            (item.when.replace("never", "Never loads", 1) if item.never_loads else f"Loads {item.when}", CAUTION)
        )
    if item.cut:
        yield line((f"{item.amount}: {item.loss}", BAD))
    for written in shown(item.text).rstrip("\n").split("\n"):
        yield highlight(line(starless(written)), False)
