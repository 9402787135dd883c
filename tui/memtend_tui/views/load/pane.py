"""What a fresh agent gets from each harness, and what it should read first."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import ClassVar, NamedTuple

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


def order_lines(snapshot: Snapshot, load: Load) -> Iterator[Line]:
    for number, reading in enumerate(read_order(snapshot, load), 1):
        is_missed = any(item.is_index and item.path == reading.path for item in load.later)
        why = f"  {reading.why}{', not loaded' * is_missed}"
        yield line((f"{number:2}. ", ACCENT), snapshot.project.short(reading.path), (why, QUIET))
        for row in reading.distrusted:
            yield line((f"    distrust {row.subject}: {'; '.join(row.reasons)}", CAUTION))


class Scale(NamedTuple):
    """What the rows of one list share: the size of its largest file, and the width of its amounts."""

    largest: int = 1
    amount_width: int = 1


def scale_of(load: Load) -> Scale:
    largest = max((len(item.text) for item in load.at_start), default=1) or 1
    return Scale(largest, 1 + max((len(item.brief_amount) for item in load.at_start), default=0))


def draw_row(row: LoadRow, width: int, path: str, scale: Scale) -> Text:
    """`path` is the row's, as it is shown."""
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


def _first_filled(by_folder: Sequence[Load]) -> Load:
    return next((load for load in by_folder if load.at_start or load.later), by_folder[0])


class LoadPane(View):
    OWN_KEYS: ClassVar[dict[str, str]] = {"c": "connect", "w": "harness", "O": "reading_order"}
    DEFAULT_CSS = """
    LoadPane #lists { width: 1fr; }
    LoadPane #table { max-height: 40%; }
    LoadPane #text { display: none; }
    .wide LoadPane #text { display: block; }
    .wide LoadPane #lists { width: 80; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._harness: str | None = None
        self._folder: str | None = None
        self._scale = Scale()
        self.files: RowList[LoadRow] = RowList(
            self._draw,
            key=lambda row: (row.path, row.line, row.item is None),
            selectable=lambda row: row.path is not None,
            moved=self._follow,
            empty="No harness finds anything to load here.",
            id="files",
        )
        self.table = CoverageTable(self._follow)
        self.text = Reader(id="text")

    def compose(self) -> ComposeResult:
        with Container(classes="split"):
            with Vertical(id="lists"):
                yield from (self.table, self.files)
            yield self.text

    def boxes(self) -> Sequence[Box]:
        return (self.files, self.table) if self.table.display else (self.files,)

    def activate(self, box: Box) -> None:
        super().activate(box)
        if self.shell.ready and self.files.items:
            self._follow()

    def hints(self) -> Hints:
        return (
            *[("connect", "connect")] * bool(self.table.gap),
            ("open", "exact text"),
            ("edit", "edit"),
            ("sections", "slim"),
            *[("harness", "other harness")] * (self.shell.ready and len(self._harnesses) > 1),
        )

    def menu(self) -> Hints:
        gap = self.table.gap
        return (
            *([("connect", f"Give {gap.harness.title} the project's instructions")] if gap else []),
            ("open", "Read the exact text that the agent gets"),
            ("sections", "Slim the instructions, by section"),
            ("harness", "Show another harness"),
            ("folder", "Start the agent in another folder"),
            ("reading_order", "What a fresh session should read, in order"),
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
        return next((load for load in self._choices if load.folder == self._folder), _first_filled(self._choices))

    @property
    def _row(self) -> LoadRow | None:
        if self.box is self.table:
            return LoadRow(self.table.path) if self.table.path else None
        return self.files.current

    def refill(self, *, keep: bool = True) -> None:
        load = self._load
        folder = self.shell.workspace.project.short(load.folder)
        amount = f"about {load.tokens:,} tokens" if load.sent else "nothing"
        where = "" if folder == "." else f" in {folder}/"
        self.files.set_title(f"{load.harness.title} loads {amount} at the start{where}")
        self._scale = scale_of(load)
        self.files.fill(list(file_rows(load)), keep=keep)
        self.table.refill(self.shell.report.snapshot)
        if self.box is self.table and not self.table.display:
            self.activate(self.files)
        self._show_text()

    def entered(self) -> None:
        self.files.go_to(lambda row: row.path == self.shell.selected)
        self.activate(self.files)

    def reveal(self, finding: Finding) -> None:
        name = finding.subject.partition(":")[0]
        if has_tag(finding, Tag.UNREAD) and self.table.go_to_gap(name):
            self._harness, self._folder = name, None
            self.refill()
            self.activate(self.table)
            return
        for load in loads(self.shell.report.snapshot).get(finding.subject, ()):
            if any(item.path == finding.path and (item.share or 0) > 1 for item in load.files):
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

    def do_apply(self) -> None:
        onward = "c shows how to connect the harness." if self.table.gap else "$ finds what could load later."
        raise Refusal(f"No change is showing. {onward}")

    async def do_connect(self) -> None:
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

    async def do_harness(self) -> None:
        firsts = (_first_filled(loads(self.shell.report.snapshot)[name]) for name in self._harnesses)
        choices = [(f"{load.harness.title}\tabout {load.tokens:,} tokens", load.harness.name) for load in firsts]
        if name := await self.shell.choose("Show what a fresh session gets from", choices):
            self._harness = name
            self.refill(keep=False)
            self._follow()

    async def do_reading_order(self) -> None:
        lines = order_lines(self.shell.report.snapshot, self._load)
        await self.shell.read("What a fresh session should read, in order", lines)

    async def do_folder(self) -> None:
        short = self.shell.workspace.project.short
        if len(self._choices) == 1:
            raise Refusal(f"No other folder has instructions for {self._load.harness.title}.")
        choices = [(f"{short(load.folder)}/\tabout {load.tokens:,} tokens", load.folder) for load in self._choices]
        if folder := await self.shell.choose("Start the agent in", choices):
            self._folder = folder
            self.refill(keep=False)
            self._follow()
