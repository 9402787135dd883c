"""Printing. All text passes through here, so that no escape or secret gets out."""

import json
import os
import sys
from collections.abc import Sequence
from functools import cache
from typing import Any
from unicodedata import east_asian_width

from memtend_engine.model import relative
from memtend_engine.text import masked_data, shown

SCHEMA = 1
_WIDEST_COLUMN = 72
_COLOURS = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "cyan": 36}


def shown_path(path: str) -> str:
    """Relative to the working directory when under it, else absolute."""
    return relative(path, _working_directory())


def _working_directory() -> str:
    try:
        return os.getcwd()
    except OSError:
        return "\0"


@cache
def _in_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def say(*parts: str | tuple[str, str]) -> None:
    """One line. A part is text, or text and a colour."""
    pieces = [(part, "") if isinstance(part, str) else part for part in parts]
    print("".join(_painted(shown(text), colour) for text, colour in pieces).rstrip(" "))


def _painted(text: str, colour: str) -> str:
    return f"\x1b[{_COLOURS[colour]}m{text}\x1b[0m" if colour and _in_colour() else text


def say_table(rows: Sequence[Sequence[str]]) -> None:
    """Aligned columns; the last one runs free."""
    cells = [[" ".join(cell.split()) for cell in row] for row in rows]
    widths = [min(_WIDEST_COLUMN, max(map(_width, column))) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)))


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(c) in "WF") for c in text)


def say_json(**fields: Any) -> None:
    say_object({"schema": SCHEMA, **fields})


def say_object(value: dict[str, Any]) -> None:
    # Escaping all but ASCII keeps the output valid in any locale, and free of control characters.
    print(json.dumps(masked_data(value), indent=2 if sys.stdout.isatty() else None))
