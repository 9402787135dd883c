"""Fitting the terminal that we were given."""

import os
import unicodedata
from functools import cache

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

_LOOKALIKES = {
    "─━—–": "-",
    "│┃▌▎▊": "|",
    "╭╮╰╯┌┐└┘├┤┬┴┼": "+",
    "“”": '"',
    "‘’": "'",
    "…·⋮": ".",
    "→›▸▶": ">",
    "←‹": "<",
    "↓▾": "v",
    "↑": "^",
    "⭐●•★✓∗": "*",
    "█▓▒░": "#",
}


def is_utf8() -> bool:
    """With no locale set, as under many SSH servers, the terminal is nearly always UTF-8."""
    # Python turns LC_CTYPE into C.UTF-8 by itself, so that value says nothing.
    names = [os.environ.get(name, "") for name in ("LC_ALL", "LC_CTYPE", "LANG")]
    locale = names[0] or (names[1] if names[1] != "C.UTF-8" else "") or names[2]
    return not locale or "utf" in locale.lower()


@cache
def _ascii(character: str) -> str:
    plain = next((to for group, to in _LOOKALIKES.items() if character in group), None)
    plain = plain or unicodedata.normalize("NFD", character).encode("ascii", "ignore").decode()[:1] or "?"
    return plain * cell_len(character)


class AsciiOnly(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [s if s.text.isascii() else Segment("".join(map(_ascii, s.text)), s.style) for s in segments]
