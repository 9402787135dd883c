"""The picture: a node in a box, with its neighbours on a rail to either side."""

import re
from collections.abc import Callable, Sequence
from textwrap import wrap
from typing import NamedTuple

from rich.text import Text
from textual import events

from memtend_engine.features.links import Neighbour, Web
from memtend_engine.store import marks
from memtend_engine.text import shown
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.text import ACCENT, BAD, CAUTION, QUIET, fit, fit_name, fit_path, line, unprefixed

LEFT, CENTRE, RIGHT = -1, 0, 1
_CURSOR = "bold not dim reverse cyan"
_CODE, _GROUP = "green", "magenta"
# A junction, by whether a line goes up, down, left and right from it.
_JUNCTIONS = " ───│╭╮┬│╰╯┴│├┤┼"
_LEAST_FOR_ASIDE = 16
_DATED_START = re.compile(r"^[a-z]*[_-]?\d{4}-\d\d-\d\d[_-](?=.{6})")
_LEGEND = line(
    (" ─▶ link  ··· same code or topic  ", QUIET),
    *(("! stale  ", CAUTION), ("× superseded  ", QUIET), ("? missing  ", BAD)),
    ("code", _CODE),
)


class Spot(NamedTuple):
    """A row beside the centre: a neighbour, or with a `twig` a file that lies beyond it."""

    node: str
    near: Neighbour
    twig: str = ""
    hidden: int = 0


def _spots(neighbours: Sequence[Neighbour], room: int, fewest: int) -> list[Spot]:
    """Each neighbour shows as many of the files beyond it as there is room for, and at least `fewest`."""
    most = room
    while most > fewest and sum(1 + min(len(near.beyond), most) for near in neighbours[: room + 1]) > room:
        most -= 1
    spots = []
    for near in neighbours:
        beyond = near.beyond[:most]
        spots.append(Spot(near.node, near, hidden=len(near.beyond) - len(beyond)))
        spots += [Spot(node, near, "╰" if node == beyond[-1] else "├") for node in beyond]
    return spots


def _name(web: Web, node: str, width: int) -> Text:
    """A mark or brackets say what the colour says."""
    name = web.name(node)
    if node in web.code:
        return line((fit_path(name, width).rstrip(), _CODE))
    if node in web.groups:
        return line((f"({fit(name, width - 2).rstrip()})", _GROUP))
    mark, style = "", ""
    if node in web.graph.missing:
        mark, style = "? ", BAD
    elif node in marks(web.graph.snapshot):
        mark, style = "× ", QUIET
    elif node in web.stale:
        mark, style = "! ", f"bold {CAUTION}"
    name = unprefixed(name)
    if len(mark + name) > width:
        name = _DATED_START.sub("…", name)  # or the date would be all that shows
    return line((mark + fit_name(name, width - len(mark)).rstrip(), style))


class Picture(Box):
    def __init__(self, moved: Callable[[], object]) -> None:
        super().__init__("Graph", classes="open")
        self.web: Web | None = None
        self.centre = ""
        self.side = CENTRE
        self._columns: dict[int, list[Spot]] = {LEFT: [], CENTRE: [], RIGHT: []}
        self._cursor, self._room = 0, 2
        self._moved = moved

    @property
    def spot(self) -> Spot | None:
        """None on the centre."""
        return self._columns[self.side][self._cursor] if self.side != CENTRE else None

    @property
    def node(self) -> str:
        return self.spot.node if self.spot else self.centre

    def show(self, web: Web, centre: str, cursor: str = "") -> None:
        """The cursor goes to the node `cursor`, or else stays where it is if the centre does."""
        kept = self.spot if centre == self.centre and not cursor else None
        self.web, self.centre = web, centre
        self._room = max(2, self.size.height - 1)  # the last row is the legend's
        left, right = web.around(centre)
        fewest = 1 if centre in web.groups else 2
        self._columns |= {LEFT: _spots(left, self._room, fewest), RIGHT: _spots(right, self._room, fewest)}
        places = (
            (kept is not None and spot.near.node != kept.near.node, side != self.side, side, n)
            for side in (LEFT, RIGHT)
            for n, spot in enumerate(self._columns[side])
            if spot.node == (kept.node if kept else cursor)
        )
        *_, self.side, self._cursor = min(places, default=(False, False, CENTRE, 0))
        self.redraw()
        self._moved()

    def on_resize(self) -> None:
        if self.web:
            self.show(self.web, self.centre)

    def step_aside(self, direction: int) -> bool:
        """False at the edge."""
        side = self.side + direction
        if side != CENTRE and not self._columns.get(side):
            return False
        self._go(side, 0)
        return True

    def move(self, steps: int) -> None:
        if self.side != CENTRE:
            self._go(self.side, max(0, min(len(self._columns[self.side]) - 1, self._cursor + steps)))
        elif not self.step_aside(RIGHT):
            self.step_aside(LEFT)

    def _go(self, side: int, cursor: int) -> None:
        before, pages = self._cursor_rows(), (self._page(LEFT), self._page(RIGHT))
        self.side, self._cursor = side, cursor
        self.redraw({*before, *self._cursor_rows()} if pages == (self._page(LEFT), self._page(RIGHT)) else None)
        self._moved()

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            left, card, _ = self._widths()
            side = LEFT if offset.x < left else CENTRE if offset.x < left + card else RIGHT
            if (position := 0 if side == CENTRE else self._position_at(side, offset.y)) is not None:
                self._go(side, position)

    # Layout

    @property
    def _axis(self) -> int:
        """The row on which the rails meet the box."""
        return max(1, (self._room - 4) // 2)

    def _widths(self) -> tuple[int, int, int]:
        """An empty side gives its room to the other."""
        has_left, has_right = bool(self._columns[LEFT]), bool(self._columns[RIGHT])
        card = min(34, max(12, self.size.width // (4 if has_left and has_right else 3)))
        rest = max(2, self.size.width - card)
        if has_left == has_right:
            left = min(rest * 4 // 9, 52) if has_left else rest // 2
        else:
            left = min(rest - 1, 64) if has_left else 1
        return left, card, rest - left

    def _span(self, side: int) -> range:
        """The rows that a column fills."""
        count = min(len(self._columns[side]), self._room)
        first = max(0, min(self._axis - (count - 1) // 2, self._room - count))
        return range(first, first + count)

    def _page(self, side: int) -> range:
        """The positions on show. A column that does not fit gives its last row to a count."""
        count, size = len(self._columns[side]), self._room - 1
        if count <= self._room:
            return range(count)
        first = min(self._cursor // size * size, count - size) if side == self.side else 0
        return range(first, first + size)

    def _position_at(self, side: int, y: int) -> int | None:
        page, row = self._page(side), y - self._span(side).start
        return page[row] if 0 <= row < len(page) else None

    def _cursor_rows(self) -> Sequence[int]:
        if self.side == CENTRE:
            return range(self._axis, self._axis + 3)
        return [self._span(self.side).start + self._cursor - self._page(self.side).start]

    # Drawing

    def text_at(self, y: int) -> Text:
        if self.web is None:
            return line()
        if y >= self._room:
            return _LEGEND
        left, card, right = self._widths()
        into = "─▶" if y == self._axis and self._columns[LEFT] else "  "
        out = "─" if y == self._axis and self._columns[RIGHT] else " "
        before = line(self._left(self.web, y, left - 3), (self._junction(LEFT, y) + into, QUIET))
        before.align("right", left)
        after = line((out + self._junction(RIGHT, y), QUIET), self._right(self.web, y, right - 2))
        return line(before, self._card(self.web, y, card), after)

    def _junction(self, side: int, y: int) -> str:
        span, page = self._span(side), self._page(side)
        twigs = {row for row, n in zip(span, page, strict=False) if self._columns[side][n].twig}
        joins = [row for row in span if row not in twigs]
        top, bottom = min([self._axis, *joins]), max([self._axis, *joins])
        if not span or not top <= y <= bottom:
            return " "
        inner, outer = y == self._axis, y in joins
        left, right = (outer, inner) if side == LEFT else (inner, outer)
        goes_on = y == span.start and page.start > 0
        return _JUNCTIONS[8 * (y > top or goes_on) + 4 * (y < bottom) + 2 * left + right]

    def _node_at(self, web: Web, side: int, position: int, width: int) -> Text:
        name = _name(web, self._columns[side][position].node, width)
        if (side, position) == (self.side, self._cursor):
            name.stylize(_CURSOR)
        return name

    def _more(self, side: int, y: int) -> Text:
        below = len(self._columns[side]) - self._page(side).stop
        words = f" {below:,} more ↓ " if below else f" {self._page(side).start:,} more ↑ "
        return line((words if y in self._span(side) else "", QUIET))

    def _left(self, web: Web, y: int, width: int) -> Text:
        if (position := self._position_at(LEFT, y)) is None:
            return self._more(LEFT, y)
        near = self._columns[LEFT][position].near
        stroke = "─" if near.is_link else "·"
        edge = f" {stroke}{near.label}{stroke}"
        # The line and the × say as much as these labels do, so they give way to a long name.
        if near.label in ("links", "superseded") and _name(web, near.node, width).cell_len >= width - len(edge):
            edge = " ─"
        return line(self._node_at(web, LEFT, position, width - len(edge) - 1), (edge, QUIET))

    def _right(self, web: Web, y: int, width: int) -> Text:
        if (position := self._position_at(RIGHT, y)) is None:
            return self._more(RIGHT, y)
        node, near, twig, hidden = self._columns[RIGHT][position]
        edge = f"─{near.label}▶ " if near.is_link else f"·{near.label}· "
        edge = f"{' ' * (len(edge) - 1)} {twig}· " if twig else edge
        more = f" +{hidden:,}" if hidden else ""
        row = line((edge, QUIET), self._node_at(web, RIGHT, position, width - len(edge) - len(more)), (more, QUIET))
        if node in web.graph and (room := width - row.cell_len - 3) >= _LEAST_FOR_ASIDE:
            row.append_text(line((f"  {fit(web.about(node), room).rstrip()}", QUIET)))
        return row

    def _card(self, web: Web, y: int, width: int) -> Text:
        def wrapped(text: str, most: int) -> list[str]:
            rows = wrap(text, width - 4)
            return [*rows[: most - 1], " ".join(rows[most - 1 :])] if len(rows) > most else rows

        name = _name(web, self.centre, 3 * (width - 6))
        words = web.name(self.centre) if self.centre in web.groups else name.plain
        # A name may break after any separator, as it may after a hyphen.
        parts = wrapped(words.replace("_", "_ ").replace("/", "/ "), 3)
        style = _CURSOR if self.side == CENTRE else "bold"
        rows = [(part.replace("_ ", "_").replace("/ ", "/"), style) for part in parts]
        if (room := min(6, self._room - self._axis - len(rows) - 1)) > 0:
            rows += [(part, QUIET) for part in wrapped(shown(web.about(self.centre)[:400]), room)]
        row = y - self._axis
        if row in (-1, len(rows)):
            corners = "╭╮" if row < 0 else "╰╯"
            return line((corners[0] + "─" * (width - 2) + corners[1], ACCENT))
        if not 0 <= row < len(rows):
            return line(" " * width)
        edge = "├" if row == 0 and self._columns[RIGHT] else "│"
        return line(("│ ", ACCENT), (fit(rows[row][0], width - 4), rows[row][1]), (f" {edge}", ACCENT))
