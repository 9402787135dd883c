"""Styled lines. Only the terminal's own sixteen colours are used, so any theme or background suits."""

import re
from functools import lru_cache

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from memtend_engine.findings import Severity
from memtend_engine.model import Document, Role
from memtend_engine.text import shown

ACCENT = "cyan"
QUIET = "dim"
GOOD = "green"
BAD = "red"
CAUTION = "yellow"
SEVERITY = {Severity.ERROR: ("ERR ", "bold red"), Severity.WARNING: ("WARN", "yellow"), Severity.NOTE: ("NOTE", "blue")}
TYPE_COLOURS = {"user": "magenta", "feedback": "green", "project": "yellow", "reference": "blue"}
_LEAST_FOR_AN_END = 10
_LEAST_START = 4
_JOINT = re.compile(r"[-_/ ]+(?=\w)")
Part = str | tuple[str, str] | Text


def line(*parts: Part) -> Text:
    """The way to show any text: it is never markup, escapes are made visible and secrets masked."""
    text = Text(end="", no_wrap=True)
    for part in parts:
        if isinstance(part, Text):
            text.append_text(part)
        else:
            content, style = (part, "") if isinstance(part, str) else part
            text.append(_one_line(content), style or None)
    return text


@lru_cache(maxsize=4096)
def _one_line(text: str) -> str:
    return shown(text).replace("\n", " ").replace("\t", "    ")


def starless(text: str) -> str:
    """Terminals disagree on the width of an emoji, so lists draw stars as asterisks."""
    return text.replace("⭐\ufe0f", "*").replace("⭐", "*")


def fit(text: str, width: int) -> str:
    """Exactly `width` cells, padded or cut with an ellipsis."""
    text = starless(_one_line(text[: width * 4 + 200]))
    if width > 0 and cell_len(text) > width:
        return set_cell_size(text, width - 1) + "…"
    return set_cell_size(text, max(width, 0))


def fit_name(name: str, width: int) -> str:
    """Exactly `width` cells. A name loses its middle, since names that start alike often differ at the end."""
    name = _one_line(name)
    if cell_len(name) <= width or width < _LEAST_FOR_AN_END:
        return fit(name, width)
    ends = [name[joint.end() :] for joint in _JOINT.finditer(name)]
    end = next((end for end in ends if cell_len(end) <= width // 2), ends[-1] if ends else "")
    start = fit(name, max(_LEAST_START, width - cell_len(end)))
    return start + fit(end, width - cell_len(start))


def fit_file(document: Document, width: int) -> str:
    """Exactly `width` cells. What many files have in common goes first: the ending, a type prefix, a usual folder."""
    name = document.stem if document.role in (Role.MEMORY, Role.PAGE, Role.NOTE) else document.label
    if cell_len(name) > width:
        name = unprefixed(re.sub(r"^(?:agents|\.claude)/|/(?:MEMORY|SKILL)\.md$|\.md$", "", name))
    return fit_name(name, width)


def unprefixed(name: str) -> str:
    """Where room is short, a type prefix would be all that shows of every name."""
    return re.sub(r"^(?:user|feedback|project|reference)[_-](?=.{6})", "", name)


def meter(share: float, width: int) -> Text:
    """A bar that is full at the limit."""
    filled = min(width, max(share > 0, round(share * width)))
    colour = BAD if share > 1 else CAUTION if share > 0.8 else GOOD
    return line(("━" * filled, colour), ("─" * (width - filled), QUIET))


def age(days: int | None) -> str:
    if days is None:
        return "…"
    return f"{days}d" if days < 100 else f"{days // 30}mo" if days < 730 else f"{days // 365}y"


def fit_path(path: str, width: int) -> str:
    """Exactly `width` cells. A path loses its first folders, since the end tells files apart."""
    if len(path) > width > 4 and path.startswith("~/"):  # or the user's own file would pass for the project's
        return "~/" + fit_path(path[2:], width - 2)
    if len(path) > width:
        end = path[len(path) - width + 1 :]
        path = f"…{end[end.index('/') :] if '/' in end[: width // 3] else end}"
    return fit(path, width)
