"""What the graph view draws: one memory between its neighbours, the rows, and the detail."""

from collections.abc import Callable, Iterator
from textwrap import wrap

from rich.cells import cell_len
from rich.text import Text
from textual import events

from memtend_engine.features.links import (
    Branch,
    LinkGraph,
    OverviewRow,
    OverviewSection,
    branch_note,
    branch_prefix,
    context_of,
)
from memtend_engine.store import chain_from, known_days, marks
from memtend_engine.text import counted, first_sentence, shown
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.reader import Hanging, Line
from memtend_tui.widgets.text import ACCENT, BAD, CAUTION, QUIET, TYPE_COLOURS, age, fit, line

CITERS, CENTRE, CITES = -1, 0, 1
CURSOR = "bold not dim reverse cyan"
_MISSING_MARKS = {"unwritten": ("?", CAUTION), "broken": ("!", BAD)}
# A junction, by whether a line goes up, down, left and right from it.
_JUNCTIONS = dict(zip(range(16), " ───│╭╮┬│╰╯┴│├┤┼", strict=True))


def type_mark(graph: LinkGraph, node: str) -> tuple[str, str]:
    """A letter as well as a colour: p, r, f and u for the four types."""
    kind = graph.kind(node)
    if node in graph.missing:
        return _MISSING_MARKS[kind]
    return (kind[0], TYPE_COLOURS[kind]) if kind in TYPE_COLOURS else ("·", QUIET)


def node_name(graph: LinkGraph, node: str) -> str:
    """Without a type prefix, which the mark already gives."""
    name, kind = graph.name(node), graph.kind(node)
    return name.removeprefix(f"{kind}_").removeprefix(f"{kind}-") if kind in TYPE_COLOURS else name


class Neighbourhood(Box):
    def __init__(self, moved: Callable[[], object], *, id: str, classes: str) -> None:
        super().__init__("Graph", id=id, classes=classes)
        self.graph: LinkGraph | None = None
        self.centre: str | None = None
        self.side = CENTRE
        self.lit = True
        self._columns: dict[int, list[str]] = {CITERS: [], CENTRE: [], CITES: []}
        self._cursor = 0
        self._moved = moved

    @property
    def current(self) -> str | None:
        column = self._columns[self.side]
        return column[self._cursor] if column else None

    def show(self, graph: LinkGraph, centre: str | None) -> None:
        """The cursor stays where it is if the centre does."""
        kept = self.current if centre == self.centre else None
        self.graph, self.centre = graph, centre
        self._columns = {
            CITERS: list(graph.citers.get(centre or "", ())),
            CENTRE: [centre] if centre else [],
            CITES: list(graph.cites.get(centre or "", ())),
        }
        column = self._columns[self.side]
        self.side, self._cursor = (self.side, column.index(kept)) if kept in column else (CENTRE, 0)
        self.redraw()

    def point_at(self, node: str) -> None:
        for side in (CITES, CITERS):
            if node in self._columns[side]:
                self.side, self._cursor = side, self._columns[side].index(node)
                self.redraw()
                return

    def step_aside(self, direction: int) -> bool:
        """False at the edge."""
        if not self._columns.get(self.side + direction):
            return False
        self.side, self._cursor = self.side + direction, 0
        self.move(0)
        return True

    def move(self, steps: int) -> None:
        if self.side == CENTRE and steps and (self.step_aside(CITES) or self.step_aside(CITERS)):
            return
        self._cursor = max(0, min(len(self._columns[self.side]) - 1, self._cursor + steps))
        self.redraw()
        self._moved()

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            flank, card = self._widths()
            side = CITERS if offset.x < flank else CENTRE if offset.x < flank + card else CITES
            position = 0 if side == CENTRE else self._position_at(side, offset.y)
            if position is not None:
                self.side, self._cursor = side, position
                self.move(0)

    # Drawing

    def _widths(self) -> tuple[int, int]:
        card = max(8, self.size.width * 2 // 7)
        return (self.size.width - card) // 2, card

    @property
    def _axis(self) -> int:
        """The row on which the lines meet the card."""
        return max(1, (min(self.size.height, 9) - 3) // 2)

    def _span(self, side: int) -> range:
        """The rows that a column fills."""
        count = min(len(self._columns[side]), self.size.height)
        first = max(0, min(self._axis - (count - 1) // 2, self.size.height - count))
        return range(first, first + count)

    def _page(self, side: int) -> range:
        """The positions on show. A column that does not fit gives its last row to a count."""
        count, height = len(self._columns[side]), self.size.height
        if count <= height:
            return range(count)
        size = max(1, height - 1)
        first = min(self._cursor // size * size, count - size) if side == self.side else 0
        return range(first, first + size)

    def _position_at(self, side: int, y: int) -> int | None:
        page, row = self._page(side), y - self._span(side).start
        return page[row] if 0 <= row < len(page) else None

    def text_at(self, y: int) -> Text:
        if self.graph is None or self.centre is None:
            return line(("  No memories yet; N starts one.", QUIET)) if self.graph and y == 1 else line()
        flank, card = self._widths()
        arrow = "─>" if y == self._axis and self._columns[CITERS] else "  "
        left = self._label(self.graph, CITERS, y, flank - 5)
        fill = flank - 4 - cell_len(left.plain)
        rail = f" {'─' * (fill - 1)}" if y in self._span(CITERS) else " " * fill
        stem = "─" if y == self._axis and self._columns[CITES] else " "
        return line(
            " ",
            left,
            (rail + self._junction(CITERS, y) + arrow, QUIET),
            self._card(self.graph, self.centre, y, card),
            (stem + self._junction(CITES, y) + ("─> " if y in self._span(CITES) else "   "), QUIET),
            self._label(self.graph, CITES, y, flank - 5),
        )

    def _junction(self, side: int, y: int) -> str:
        span = self._span(side)
        if y not in span:
            return " "
        inner = y == self._axis
        left, right = (True, inner) if side == CITERS else (inner, True)
        return _JUNCTIONS[8 * (y > span[0]) + 4 * (y < span[-1]) + 2 * left + right]

    def _label(self, graph: LinkGraph, side: int, y: int, width: int) -> Text:
        column, position = self._columns[side], self._position_at(side, y)
        if position is None:
            more = f"{len(column) - len(self._page(side)):,} more" if y in self._span(side) else ""
            if not column and y == self._axis:
                more = "nothing cites it" if side == CITERS else "cites nothing"
            return line((fit(more, width).rstrip(), QUIET))
        node = column[position]
        is_old = node in marks(graph.snapshot)
        tag = " (old)" if is_old else " (cycle)" if side == CITES and node in self._columns[CITERS] else ""
        name = fit(node_name(graph, node), width - 2 - len(tag)).rstrip()
        label = line(type_mark(graph, node), " ", (name, "italic" if node in graph.missing else ""), (tag, QUIET))
        if self.lit and (side, position) == (self.side, self._cursor):
            label.stylize(CURSOR)
        return label

    def _card(self, graph: LinkGraph, node: str, y: int, width: int) -> Text:
        rows = self._card_rows(graph, node, width - 4)
        row = y - self._axis
        if row in (-1, len(rows)):
            corners = "╭╮" if row < 0 else "╰╯"
            return line((corners[0] + "─" * (width - 2) + corners[1], ACCENT))
        if not 0 <= row < len(rows):
            return line(" " * width)
        text, style = rows[row]
        edge = "├" if row == 0 and self._columns[CITES] else "│"
        return line(("│", ACCENT), (f" {fit(text, width - 4)} ", style), (edge, ACCENT))

    def _card_rows(self, graph: LinkGraph, node: str, width: int) -> list[tuple[str, str]]:
        def wrapped(text: str, most: int) -> list[str]:
            rows = wrap(shown(text)[:400], max(width, 1))
            return [*rows[: most - 1], " ".join(rows[most - 1 :])] if len(rows) > most > 0 else rows[: max(most, 0)]

        room = self.size.height - self._axis - 1
        style = CURSOR if self.lit and self.side == CENTRE else "bold"
        rows = [(part, style) for part in wrapped(node_name(graph, node), 2 if room > 2 else 1)]
        document = graph.snapshot.find(node)
        detail = f", {age(known_days(graph.snapshot, document))}" if document else ""
        rows.append((graph.kind(node) + detail, type_mark(graph, node)[1]))
        if node in marks(graph.snapshot):
            rows.append(("superseded", CAUTION))
        rows += [(part, QUIET) for part in wrapped(document.description if document else "", min(5, room - len(rows)))]
        return rows[: max(room, 1)]


_ROWS_UNFOLDED = 4
_ROOM_FOR_NOTES = 14

OverviewItem = OverviewSection | OverviewRow


def draw_branch(graph: LinkGraph, branch: Branch, width: int) -> Text:
    prefix = branch_prefix(branch)
    note = branch_note(graph, branch).partition(", ")[2]
    name = fit(node_name(graph, branch.node), width - len(prefix) - 2 - (len(note) + 3 if note else 0)).rstrip()
    return line((prefix, QUIET), type_mark(graph, branch.node), " ", name, (f" ({note})" if note else "", QUIET))


def folded(sections: list[OverviewSection], opened: set[str]) -> list[OverviewItem]:
    """Each section's first few rows, or all of them once it has been opened."""
    entries: list[OverviewItem] = []
    for section in sections:
        entries.append(section)
        entries += section.rows if section.title in opened else section.rows[:_ROWS_UNFOLDED]
    return entries


def draw_entry(graph: LinkGraph, entry: OverviewItem, width: int, opened: set[str]) -> Text:
    if isinstance(entry, OverviewSection):
        hidden = 0 if entry.title in opened else len(entry.rows) - _ROWS_UNFOLDED
        title = f"{entry.title} {len(entry.rows):,} "
        more = f" +{hidden:,}" if hidden > 0 else ""
        return line((title, f"bold {ACCENT}"), ("─" * (width - len(title) - len(more) - 1) + more, QUIET))
    is_name = entry.node in graph and entry.text == graph.name(entry.node)
    room = width - 3 - min(cell_len(entry.note) + 1, _ROOM_FOR_NOTES) * bool(entry.note)
    text = fit(node_name(graph, entry.node) if is_name else entry.text, room).rstrip()
    mark = type_mark(graph, entry.node) if is_name else " "
    return line(mark, " ", text, (fit(f"  {entry.note}", width - 2 - cell_len(text)), QUIET))


def detail_lines(graph: LinkGraph, node: str, source: str | None, target: str | None, *, wrap: bool) -> Iterator[Line]:
    """`source` and `target` are the ends of the link that led here, if one did."""
    snapshot = graph.snapshot
    if document := snapshot.find(node):
        about = document.description or first_sentence(document.body)
    else:
        meant = graph.missing[node][0].meant
        about = f"no such file; {graph.name(meant)} looks like it" if meant else "no such file"
        about = "it was deleted" if graph.missing[node][0].removal and not meant else about
        if graph.kind(node) == "unwritten":
            about = f"not written yet; wanted by {counted(len(graph.citers[node]), 'file')}"
            source, target = source or next(iter(graph.citers[node])), target or node
    yield Hanging(line(" "), line((graph.name(node), "bold"), "  ", about), wrap=False)
    if source and (link := graph.cites.get(source, {}).get(target or "")):
        citer = snapshot.documents[source]
        second = line((f"{citer.label}:{link.line}  ", QUIET), context_of(citer, link))
    elif len(chain := chain_from(snapshot, node)) > 1:
        second = line(("Superseded: ", CAUTION), " → ".join(map(graph.name, chain)))
    elif cycle := graph.shortest_cycle(node):
        second = line(("Cycle: ", QUIET), " → ".join(map(graph.name, [*cycle, node])))
    else:
        second = line((snapshot.project.short(node) if document else "", QUIET))
    yield Hanging(line(" "), second, wrap=wrap)
