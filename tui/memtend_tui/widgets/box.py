"""A titled box that draws line by line and sends only what changed; and the bars of tabs, results and keys."""

from collections.abc import Collection, Iterable, Sequence

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from memtend_engine.text import shown
from memtend_tui.keymap import VIEWS, label_for
from memtend_tui.widgets.text import ACCENT, BAD, CAUTION, QUIET, fit, fit_name, line

_PLAIN = Style(color="default", bgcolor="default")
_TITLE_MARGINS = 6
_LEAST_TITLE = 16
_LEAST_NAME = 8
_JOINTS = str.maketrans("╭╮", "├┤")


def set_title(widget: Widget, title: str) -> None:
    content = Content(shown(title).replace("\n", " "))
    if widget._border_title is None or content.plain != widget._border_title.plain:
        # Setting `border_title` would resend the whole box for the sake of its top edge.
        widget._border_title = content if title else None
        widget.refresh(Region(-widget.content_offset.x, -1, widget.outer_size.width, 1))


class Box(Widget):
    """Classes: `open` has no bottom edge, to stack on another box; `bare` has no border."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Box { height: 1fr; width: 1fr; }"

    def __init__(self, title: str = "", *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.top = 0
        self._drawn: dict[int, Text] = {}
        self._waiting: dict[int, Text] = {}
        self.set_title(title)

    def set_title(self, title: str, aside: str = "") -> None:
        """Where both do not fit, the title is cut so that `aside` stays whole."""
        self._heading = title, aside
        room = self.outer_size.width - _TITLE_MARGINS - cell_len(aside)
        if aside and _LEAST_TITLE <= room < cell_len(title):
            title = fit(title, room)
        set_title(self, title + aside)

    def text_at(self, y: int) -> Text:
        raise NotImplementedError

    def move(self, steps: int) -> None:
        """For a box that scrolls, or has a cursor."""

    def render_line(self, y: int) -> Strip:
        text = self._drawn[y] = self._waiting.pop(y) if y in self._waiting else self.text_at(y)
        own = _PLAIN + Style.parse(text.style) if isinstance(text.style, str) and text.style else _PLAIN
        segments = Segment.apply_style(text.render(self.app.console), own)
        return Strip(segments).adjust_cell_length(self.size.width, _PLAIN).simplify()

    def render_lines(self, crop: Region) -> list[Strip]:
        strips = super().render_lines(crop)
        if crop.y == 0 and strips and self.is_attached and self._hangs_from_open_box():
            joined = [Segment(segment.text.translate(_JOINTS), segment.style) for segment in strips[0]]
            return [Strip(joined, strips[0].cell_length), *strips[1:]]
        return strips

    def _hangs_from_open_box(self) -> bool:
        above = next(iter(self.screen.get_widgets_at(self.region.x, self.region.y - 1)), None)
        if above is None or not above[0].has_class("open") or above[0].styles.border_bottom[0] not in ("", "none"):
            return False
        return above[1].width == self.region.width

    def redraw(self, rows: Iterable[int] | None = None) -> None:
        """Send what has changed, of `rows` or of the whole box."""
        if not self.is_mounted:
            return
        width, height = self.size
        if not height:
            # Hidden or not laid out yet: Textual would show its old lines again.
            self._drawn.clear()
            self._waiting.clear()
            self.refresh()
        regions = []
        for y in range(height) if rows is None else rows:
            old, new = self._drawn.get(y), self.text_at(y)
            self._waiting.pop(y, None)
            if old is None or old != new or old.style != new.style:
                self._waiting[y] = new
                used = width if old is None else max(old.cell_len, new.cell_len)
                regions.append(Region(0, y, min(width, used), 1))
        if regions:
            self.refresh(*regions)

    def _size_updated(self, size: Size, virtual_size: Size, container_size: Size, layout: bool = True) -> bool:
        if changed := super()._size_updated(size, virtual_size, container_size, layout):
            self._waiting.clear()
            if self._heading[1]:
                self.set_title(*self._heading)
        return changed

    def on_mouse_scroll_down(self, _: events.MouseScrollDown) -> None:
        self.move(2)

    def on_mouse_scroll_up(self, _: events.MouseScrollUp) -> None:
        self.move(-2)


class Bar(Box):
    """One row. The right part gives way when there is no room."""

    DEFAULT_CSS = "Bar { height: 1; }"

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id, classes="bare")
        self.left, self.right = line(), line()

    def show(self, left: Text | None = None, right: Text | None = None) -> None:
        self.left = self.left if left is None else left
        self.right = self.right if right is None else right
        self.redraw()

    def text_at(self, y: int) -> Text:
        gap = self.size.width - cell_len(self.left.plain) - cell_len(self.right.plain)
        if gap >= 0:
            return line(self.left, " " * gap, self.right)
        left = self.left.copy()
        left.truncate(self.size.width, overflow="ellipsis")
        return left


def tabs(current: str, width: int, shown: Collection[str]) -> Text:
    text, after_current = line(), False
    for number, (name, title) in enumerate(VIEWS.items(), 1):
        if name == current:
            text.append(" " if number > 1 else "").append(f" {number} {title} ", f"bold reverse {ACCENT}")
        elif name in shown:
            gap = "  " if width >= 100 and not after_current else " "
            text.append(f"{gap}{number}", ACCENT).append(f" {title}" if width >= 70 else "")
        after_current = name == current
    return text


def project_label(name: str, tokens: int, index_share: float | None, room: int) -> Text:
    """The project, its tokens at the start and how full its index is, in as many words as there is room for."""
    amount = f"{tokens / 1000:.1f}k" if tokens >= 1000 else str(tokens)
    share = index_share or 0
    colour = BAD if share > 1 else CAUTION if share >= 0.9 else QUIET
    whole, cut = cell_len(name), min(cell_len(name), _LEAST_NAME)
    for unit, index, least in (("tokens", "index {:.0%} full", whole), ("tok", "{:.0%}", cut), ("tok", "", cut)):
        figures = line((f" · {amount} {unit}" if tokens else "", QUIET))
        if index and index_share is not None:
            figures.append(f" · {index.format(share)}", colour)
        left = room - 2 - figures.cell_len
        if left >= least:
            return line((fit_name(name, max(0, left)).rstrip(), "bold"), figures, " ")
    if tokens and index_share is not None:
        return line((f"{amount} ", QUIET), (f"{share:.0%}", colour), " ")
    return line((f"{amount} tok", QUIET) if tokens else (fit_name(name, max(0, room - 2)).rstrip(), "bold"), " ")


def key_hints(hints: Sequence[tuple[str, str]], width: int) -> Text:
    """As many (action, word) pairs as fit."""
    text = line()
    for action, word in hints:
        hint = line((f" {label_for(action)}", f"bold {ACCENT}"), (f" {word} ", QUIET))
        if len(text) + len(hint) <= width:
            text.append_text(hint)
    return text
