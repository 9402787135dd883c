"""The rows that show what one harness loads."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.text import Text

from memtend_engine.features.ledger import read_order
from memtend_engine.instructions import Load
from memtend_engine.model import Loaded, Snapshot
from memtend_engine.text import estimate_tokens, shown
from memtend_tui.widgets.reader import Line, highlight
from memtend_tui.widgets.text import ACCENT, BAD, CAUTION, QUIET, fit, fit_path, line, meter, starless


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


def order_rows(snapshot: Snapshot, load: Load) -> Iterator[LoadRow]:
    for number, reading in enumerate(read_order(snapshot, load), 1):
        is_missed = any(item.is_index and item.path == reading.path for item in load.later)
        yield LoadRow(reading.path, f"{reading.why}, not loaded" if is_missed else reading.why, number=number)
        for row in reading.distrusted:
            yield LoadRow(row.path, f"    distrust {row.subject}: {'; '.join(row.reasons)}", CAUTION, row.line)


class Scale(NamedTuple):
    """What the rows of one list share: the size of its largest file, and the width of its amounts."""

    largest: int = 1
    amount_width: int = 1


def scale_of(load: Load) -> Scale:
    largest = max((len(item.text) for item in load.at_start), default=1) or 1
    return Scale(largest, 1 + max((len(item.brief_amount) for item in load.at_start), default=0))


def draw_row(row: LoadRow, width: int, path: str, scale: Scale) -> Text:
    """`path` is the row's, as it is shown."""
    if row.number:
        return line((f"{row.number:2}. ", ACCENT), fit_path(path, width - 27), (f" {row.text}", QUIET))
    if (item := row.item) is None:
        return line((fit(row.text, width), row.style))
    indent = "  " * (item.depth - 1) + "└ @" if item.depth else ""
    name_width = width * 5 // 12 if item.when or width >= 60 else width - 8
    name = line((indent, QUIET), fit_path(path, name_width - len(indent)), " ")
    if item.when:
        return line(name, (fit(item.when, width - name_width - 1), CAUTION if item.never_loads else QUIET))
    tokens = f"{estimate_tokens(item.text):>6,}"
    if width < 60:
        return line(name, tokens)
    bar_width = max(1, width - name_width - 13 - scale.amount_width)
    size = line(("━" * max(1, len(item.text) * bar_width // scale.largest), "blue"))
    bar = size if item.share is None else meter(item.share, bar_width)
    bar.truncate(bar_width, pad=True)
    amount = (f"{item.brief_amount:>{scale.amount_width}}", BAD if (item.share or 0) > 1 else QUIET)
    return line(name, bar, amount, " ", tokens, (" tok", QUIET))


def as_loaded(item: Loaded) -> Iterator[Line]:
    if item.when:
        yield line(
            (item.when.replace("never", "Never loads", 1) if item.never_loads else f"Loads {item.when}", CAUTION)
        )
    if item.cut:
        yield line((f"{item.amount}: {item.loss}", BAD))
    for written in shown(item.text).rstrip("\n").split("\n"):
        yield highlight(line(starless(written)), False)
