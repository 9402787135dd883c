"""Terminal frames as SVG, still or animated, with nothing loaded from elsewhere."""

from collections.abc import Iterator, Sequence
from html import escape

from rich.color import Color
from rich.segment import Segment
from rich.style import Style

Frame = Sequence[Sequence[Segment]]

CELL, ROW, MARGIN = 9, 19, 16
BACKGROUND, FOREGROUND = "#16181f", "#d7dae3"
PALETTE = ("#16181f", "#f27983", "#9ad27c", "#e8c171", "#79aef2", "#c99bf0", "#6fd0d6", "#d7dae3", "#4d5366")
# Glyphs would leave gaps between rows, so lines are drawn: arms to the left, right, up and down.
ARMS = {"─": "lr", "━": "lr", "│": "ud", "╭": "rd", "╮": "ld", "╰": "ru", "╯": "lu", "┌": "rd", "┐": "ld"}
ARMS |= {"└": "ru", "┘": "lu", "├": "rud", "┤": "lud", "┬": "lrd", "┴": "lru", "┼": "lrud"}


def _colour(colour: Color | None, default: str) -> str:
    if colour is None or colour.is_default:
        return default
    if colour.number is not None and colour.number < 16:
        return PALETTE[colour.number if colour.number <= 8 else colour.number - 8]
    return colour.get_truecolor().hex


def _stroke(character: str, x: float, y: float) -> str:
    middle = f"{x + CELL / 2:g} {y + ROW / 2:g}"
    ends = {
        "l": f"{x:g} {y + ROW / 2:g}",
        "r": f"{x + CELL:g} {y + ROW / 2:g}",
        "u": f"{x + CELL / 2:g} {y:g}",
        "d": f"{x + CELL / 2:g} {y + ROW:g}",
    }
    points = [ends[arm] for arm in ARMS[character]]
    if character in "╭╮╰╯":
        return f"M{points[0]}Q{middle} {points[1]}"
    if character in "─━│":
        return f"M{points[0]}L{points[1]}"
    return "".join(f"M{middle}L{point}" for point in points)


def _segment(segment: Segment, x: int, y: int) -> Iterator[str]:
    style, text = segment.style or Style(), segment.text
    ink, paper = _colour(style.color, FOREGROUND), _colour(style.bgcolor, BACKGROUND)
    ink, paper = (paper, ink) if style.reverse else (ink, paper)
    faint = ' opacity=".6"' if style.dim else ""
    if paper != BACKGROUND:
        yield f'<rect x="{x}" y="{y}" width="{segment.cell_length * CELL}" height="{ROW}" fill="{paper}"/>'
    for heavy, width in ((False, 1), (True, 5)):
        drawn = [(n, c) for n, c in enumerate(text) if c in ARMS and (c == "━") == heavy]
        if drawn and text == drawn[0][1] * len(text) and text[0] in "─━":
            path = f"M{x} {y + ROW / 2}h{len(text) * CELL}"
        else:
            path = "".join(_stroke(c, x + n * CELL, y) for n, c in drawn)
        if path:
            yield f'<path d="{path}" stroke="{ink}" stroke-width="{width}" fill="none"{faint}/>'
    words = "".join(" " if character in ARMS else character for character in text)
    if shown := words.strip():
        left, weight = x + words.index(shown) * CELL, ' font-weight="bold"' if style.bold else ""
        size = f'textLength="{len(shown) * CELL}"'
        yield f'<text x="{left}" y="{y + 14}" {size} fill="{ink}"{weight}{faint}>{escape(shown)}</text>'


def _frame(frame: Frame) -> str:
    parts: list[str] = []
    for row, segments in enumerate(frame):
        x = MARGIN
        for segment in Segment.simplify(segments):
            parts += _segment(segment, x, MARGIN + row * ROW) if segment.text else ()
            x += segment.cell_length * CELL
    return "".join(parts)


def picture(frames: Sequence[Frame], seconds: float = 2.6) -> str:
    """Several frames play in a loop."""
    width, height = Segment.get_line_length(list(frames[0][0])) * CELL, len(frames[0]) * ROW
    groups = []
    for n, frame in enumerate(frames):
        turns = ";".join("visible" if other == n else "hidden" for other in range(len(frames)))
        loop = f'dur="{seconds * len(frames):g}s" calcMode="discrete" repeatCount="indefinite"'
        animation = f'<animate attributeName="visibility" values="{turns}" {loop}/>' if len(frames) > 1 else ""
        groups.append(f'<g visibility="{"hidden" if n else "visible"}">{animation}{_frame(frame)}</g>')
    size = f'width="{width + 2 * MARGIN}" height="{height + 2 * MARGIN}"'
    font = 'font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font} xml:space="preserve" style="white-space:pre">'
    return "\n".join([head, f'<rect {size} rx="10" fill="{BACKGROUND}"/>', *groups, "</svg>\n"])
