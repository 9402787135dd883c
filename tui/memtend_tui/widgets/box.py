"""A titled box that draws line by line, and sends only the lines that changed."""

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from memtend_engine.formats.display import shown

_JOINTS = str.maketrans("╭╮", "├┤")


def set_title(widget: Widget, title: str) -> None:
    title = shown(title).replace("\n", " ")
    if title != widget.__dict__.get("_plain_title"):
        widget.__dict__["_plain_title"] = title
        widget.border_title = Content(title)


class Box(Widget):
    """Classes: `open` has no bottom edge, to stack on another box; `bare` has no border."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Box { height: 1fr; width: 1fr; }"

    def __init__(self, title: str = "", *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.top = 0
        self._drawn: dict[int, Strip] = {}
        self.set_title(title)

    def set_title(self, title: str) -> None:
        set_title(self, title)

    def text_at(self, y: int) -> Text:
        raise NotImplementedError

    def move(self, steps: int) -> None:
        raise NotImplementedError

    def _strip(self, y: int) -> Strip:
        base, text = self.rich_style, self.text_at(y)
        own = base + (Style.parse(text.style) if isinstance(text.style, str) and text.style else None)
        segments = Segment.apply_style(text.render(self.app.console), own)
        return Strip(segments).adjust_cell_length(self.size.width, base).simplify()

    def render_line(self, y: int) -> Strip:
        strip = self._drawn[y] = self._strip(y)
        return strip

    def render_lines(self, crop: Region) -> list[Strip]:
        strips = super().render_lines(crop)
        if crop.y == 0 and strips and self._hangs_from_open_box():
            joined = [Segment(segment.text.translate(_JOINTS), segment.style) for segment in strips[0]]
            return [Strip(joined, strips[0].cell_length), *strips[1:]]
        return strips

    def _hangs_from_open_box(self) -> bool:
        above = next(iter(self.screen.get_widgets_at(self.region.x, self.region.y - 1)), None)
        if above is None or not above[0].has_class("open") or above[0].styles.border_bottom[0] not in ("", "none"):
            return False
        return above[1].width == self.region.width

    def redraw(self) -> None:
        if not self.is_mounted:
            return
        width = self.size.width
        changed = [y for y in range(self.size.height) if self._drawn.get(y) != self._strip(y)]
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def on_mouse_scroll_down(self, _: events.MouseScrollDown) -> None:
        self.move(2)

    def on_mouse_scroll_up(self, _: events.MouseScrollUp) -> None:
        self.move(-2)
