"""What a fresh agent gets from each harness, and what it should read first."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from memtend_engine import Refusal
from memtend_engine.audit import has_tag
from memtend_engine.features.ledger import read_order
from memtend_engine.features.loading import connection_for
from memtend_engine.findings import Finding, Tag
from memtend_engine.harnesses import DEFAULT_HARNESS
from memtend_engine.instructions import Arrival, Gap, Load, Row, coverage, gaps, harnesses_that_load, loads
from memtend_engine.model import Loaded, Snapshot
from memtend_engine.text import estimate_tokens, shown
from memtend_tui.session.session import View
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.reader import Line, Reader, highlight, source_lines
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Hints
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


_STYLES = {Arrival.AT_START: "green", Arrival.TWICE: CAUTION, Arrival.CUT: BAD, Arrival.LATER: "", Arrival.NEVER: QUIET}
_NAME_ROOM = 20


class CoverageTable(RowList[Row | Gap]):
    """The harnesses that are left out, then a row to a file. The title names the columns, as it never scrolls."""

    def __init__(self, moved: Callable[[], object]) -> None:
        super().__init__(self._draw_row, key=_key, moved=moved, id="table")
        self._columns: list[str] = []
        self._gaps: dict[Gap, str] = {}
        self.display = False

    @property
    def gap(self) -> Gap | None:
        """The one under the cursor, else the first."""
        return self.current if isinstance(self.current, Gap) else next(iter(self._gaps), None)

    @property
    def path(self) -> str | None:
        row = self.current
        return row.shared.path if isinstance(row, Gap) else row.path if row else None

    def go_to_gap(self, harness: str) -> bool:
        return self.go_to(lambda row: isinstance(row, Gap) and row.harness.name == harness)

    def refill(self, snapshot: Snapshot) -> None:
        harnesses, rows = coverage(snapshot)
        self._columns = [harness.name.partition("-")[0] for harness in harnesses]
        self._gaps = {gap: snapshot.project.short(gap.shared.path) for gap in gaps(snapshot)}
        # For one harness, the list below says it all.
        self.display = bool(self._gaps or (rows and harnesses[1:]))
        self.fill([*self._gaps, *rows])
        self.styles.height = len(self.items) + 2
        self._name_columns()

    def on_resize(self) -> None:
        self._name_columns()

    def _widths(self, width: int) -> tuple[int, int]:
        column = max(3, min(10, (width - _NAME_ROOM) // max(1, len(self._columns))))
        return max(1, min(44, width - 1 - column * len(self._columns))), column

    def _name_columns(self) -> None:
        first, column = self._widths(self.size.width - 2)
        names = "".join(f"{name[: column - 1]:{column}}" for name in self._columns)
        self.set_title(f"{'Who gets which file'[: first - 1]:{first}}{names}".rstrip())

    def _draw_row(self, row: Row | Gap, width: int) -> Text:
        if isinstance(row, Gap):
            instead = "; it has a file of its own" if row.own and not row.stub else ""
            return line((fit(f"{row.harness.title} does not get {self._gaps[row]}{instead}", width), CAUTION))
        first, column = self._widths(width)
        cells = ((f"{arrival[: column - 1]:{column}}", _STYLES[arrival]) for arrival in row.arrivals)
        return line(fit_path(row.name, first - 1), " ", *cells)


def _key(row: Row | Gap) -> str:
    return row.harness.name if isinstance(row, Gap) else row.path


class LoadPane(View):
    DEFAULT_CSS = """
    LoadPane #lists { width: 1fr; }
    LoadPane #table { max-height: 40%; }
    LoadPane #order { max-height: 45%; }
    LoadPane.with-table #order { max-height: 22%; }
    LoadPane #text { display: none; }
    .wide LoadPane #text { display: block; }
    .wide LoadPane #lists { width: 80; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._harness: str | None = None
        self._folder: str | None = None
        self._scale = Scale()
        self.files, self.order = self._list("files", "open"), self._list("order", None)
        self.order.set_title("What a fresh session should read, in order")
        self.files.empty, self.order.empty = "No harness finds anything to load here.", "Nothing to read."
        self.table = CoverageTable(self._follow)
        self.text = Reader(id="text")

    def _list(self, name: str, classes: str | None) -> RowList[LoadRow]:
        return RowList(
            self._draw,
            key=lambda row: (row.path, row.line, row.item is None),
            selectable=lambda row: row.path is not None,
            moved=self._follow,
            id=name,
            classes=classes,
        )

    def compose(self) -> ComposeResult:
        with Container(classes="split"):
            with Vertical(id="lists"):
                yield from (self.table, self.files, self.order)
            yield self.text

    def boxes(self) -> Sequence[Box]:
        return (self.files, self.order, self.table) if self.table.display else (self.files, self.order)

    def activate(self, box: Box) -> None:
        super().activate(box)
        if self.shell.ready and self.files.items:
            self._follow()

    def hints(self) -> Hints:
        return (
            *([("apply", "connect")] if self.table.gap else []),
            ("sections", "slim"),
            ("open", "exact text"),
            ("next", "next harness"),
            ("folder", "folder"),
            ("edit", "edit"),
            ("tab", "box"),
        )

    @property
    def _harnesses(self) -> list[str]:
        return harnesses_that_load(self.shell.report.snapshot) or [DEFAULT_HARNESS]

    @property
    def _choices(self) -> list[Load]:
        name = self._harness if self._harness in self._harnesses else self._harnesses[0]
        return loads(self.shell.report.snapshot)[name or DEFAULT_HARNESS]

    @property
    def _load(self) -> Load:
        filled = (load for load in self._choices if load.at_start or load.later)
        return next((load for load in self._choices if load.folder == self._folder), next(filled, self._choices[0]))

    @property
    def _row(self) -> LoadRow | None:
        if self.box is self.table:
            return LoadRow(self.table.path) if self.table.path else None
        return (self.order if self.box is self.order else self.files).current

    def refill(self, *, keep: bool = True) -> None:
        load, names = self._load, self._harnesses
        folder = self.shell.workspace.project.short(load.folder)
        amount = f"about {load.tokens:,} tokens" if load.sent else "nothing"
        where = "" if folder == "." else f" in {folder}/"
        position = f"{names.index(load.harness.name) + 1}/{len(names)}"
        self.files.set_title(f"{load.harness.title} ({position}) loads {amount} at the start{where}")
        self._scale = scale_of(load)
        self.files.fill(list(file_rows(load)), keep=keep)
        self.order.fill(list(order_rows(self.shell.report.snapshot, load)), keep=keep)
        self.order.styles.height = max(1, len(self.order.items)) + 2
        self.table.refill(self.shell.report.snapshot)
        self.set_class(self.table.display, "with-table")
        if self.box is self.table and not self.table.display:
            self.activate(self.files)
        self._show_text()

    def entered(self) -> None:
        selected = self.shell.selected
        holder = next((rows for rows in (self.files, self.order) if rows.go_to(lambda row: row.path == selected)), None)
        self.activate(holder or self.files)

    def reveal(self, finding: Finding) -> None:
        name = finding.subject.partition(":")[0]
        if has_tag(finding, Tag.UNREAD) and self.table.go_to_gap(name):
            self._harness, self._folder = name, None
            self.refill()
            self.activate(self.table)
            return
        for load in loads(self.shell.report.snapshot).get(finding.subject, ()):
            if any(item.path == finding.path and (item.share or 0) > 1 for item in (*load.at_start, *load.later)):
                self._harness, self._folder = finding.subject, load.folder
                break
        self.refill()
        self.files.go_to(lambda row: row.path == finding.path)
        self.activate(self.files)
        if has_tag(finding, Tag.SECTIONS):
            self.shell.act("sections")

    def _draw(self, row: LoadRow, width: int) -> Text:
        return draw_row(row, width, self.shell.workspace.project.short(row.path or ""), self._scale)

    def _follow(self) -> None:
        row = self._row
        known = row and row.path and self.shell.report.snapshot.find(row.path)
        self.shell.select(row.path if row and known else None, max(1, row.line) if row else 1)
        self._show_text()

    def _show_text(self) -> None:
        row = self._row
        title, lines = self._text_of(row) if row else ("", iter(()))
        self.text.show(lines, title=title)

    def _text_of(self, row: LoadRow) -> tuple[str, Iterator[Line]]:
        name = self.shell.workspace.project.short(row.path or "")
        if row.excerpts:
            return row.text, (each for item in row.excerpts for each in as_loaded(item))
        if row.item:
            return f"{name}, as the agent gets it", as_loaded(row.item)
        known = (item.document for item in (*self._load.at_start, *self._load.later) if item.path == row.path)
        if document := self.shell.report.snapshot.find(row.path or "") or next(known, None):
            return name, source_lines(document, row.line, (row.line,) if row.style else ())
        return name, iter([line(("It is not a memory or instructions, so it is not read here.", QUIET))])

    async def do_open(self) -> None:
        if row := self._row:
            await self.shell.read(*self._text_of(row))

    async def do_apply(self) -> None:
        if not (gap := self.table.gap):
            raise Refusal("No harness in use is left without the project's instructions.")
        await self.shell.review(connection_for(self.shell.snapshot, gap))

    def do_edit(self) -> Awaitable[None]:
        row = self._row
        if row is None or row.path is None:
            raise Refusal("There is nothing to edit.")
        document = self.shell.snapshot.find(row.path)
        if document is None or document.store.is_inherited:
            raise Refusal(
                f"Not this project's file. `memtend {self.shell.workspace.project.short(row.path)}` opens it."
            )
        return self.shell.edit(row.path, max(1, row.line))

    def do_next(self, steps: int = 1) -> None:
        names = self._harnesses
        if len(names) == 1:
            raise Refusal("No other harness finds anything to load here.")
        self._harness = names[(names.index(self._load.harness.name) + steps) % len(names)]
        self.refill(keep=False)
        self._follow()

    async def do_folder(self) -> None:
        short = self.shell.workspace.project.short
        if len(self._choices) == 1:
            raise Refusal(f"No other folder has instructions for {self._load.harness.title}.")
        choices = [(f"{short(load.folder)}/\tabout {load.tokens:,} tokens", load.folder) for load in self._choices]
        if folder := await self.shell.choose("Start the agent in", choices):
            self._folder = folder
            self.refill(keep=False)
            self._follow()
