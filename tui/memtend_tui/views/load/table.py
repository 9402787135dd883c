"""Which harness gets which file."""

from collections.abc import Callable

from rich.text import Text

from memtend_engine.instructions import Arrival, Gap, Row, coverage, gaps
from memtend_engine.model import Snapshot
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.text import BAD, CAUTION, QUIET, fit, fit_path, line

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
