"""Characters that a model reads and a person cannot see, told from those that emoji and some scripts need."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.encoding import beyond_ascii
from memtend_engine.text.lines import splice

_RUN = lazy_pattern(
    "[\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f\u3164\ufe00-\ufe0f\ufeff"
    "\uffa0\ufff9-\ufffb\U000e0000-\U000e007f\U000e0100-\U000e01ef]+"
)
_TAGS, _LATER_SELECTORS = 0xE0000, 0xE0100
_FLAG = lazy_pattern("\U0001f3f4[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,4}\U000e007f")
_EMOJI_STYLE = lazy_pattern("[\ufe0e\ufe0f]{1,2}(?![\ufe00-\ufe0f])")
_DIRECTION_MARKS = frozenset("\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069")
_RIGHT_TO_LEFT = lazy_pattern("[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_FIRST_JOINING_SCRIPT = "\u0590"
_NEARBY = 200


class Invisible(NamedTuple):
    start: int
    end: int


def find_invisible(text: str) -> Iterator[Invisible]:
    if text.isascii() or not _RUN.search(beyond_ascii(text)):
        return
    for run in _RUN.finditer(text):
        start, end = run.span()
        if start and (flag := _FLAG.match(text, start - 1)):
            start = flag.end()
        elif style := _EMOJI_STYLE.match(text, start):
            start = style.end()
        if start < end and not _is_needed(text, start, end):
            yield Invisible(start, end)


def _is_needed(text: str, start: int, end: int) -> bool:
    run, before, after = text[start:end], text[start - 1 : start] if start else "", text[end : end + 1]
    if len(run) <= 3 and _RIGHT_TO_LEFT.search(text, max(start - _NEARBY, 0), end + _NEARBY):
        run = "".join(c for c in run if c not in _DIRECTION_MARKS)
    if not run:
        return True
    if len(run) > 1 and run not in ("\u200c\u200c", "\u200d\u200c", "\u200c\u200d"):
        return False
    if run == "\xad":
        return before.isalpha() and after.isalpha()
    if "\ufe00" <= run <= "\ufe0d" or ord(run[0]) >= _LATER_SELECTORS:
        return not before.isascii()
    if run == "\u200b" and "`" in (before, after):
        return True  # the usual way to show a code fence inside another
    # A joiner with nothing around it is a piece of a longer text, such as one word of a diff.
    joins = run == text or any(
        c >= _FIRST_JOINING_SCRIPT and unicodedata.category(c)[0] in "LMSC" for c in before + after
    )
    return joins and run[0] in "\u034f\u115f\u1160\u180e\u200b\u200c\u200d\u2060"


def spelled(run: str) -> str:
    """The text that a run of tag characters stands for; each is the twin of an ASCII character."""
    return "".join(chr(ord(c) - _TAGS) for c in run if 0x20 <= ord(c) - _TAGS < 0x7F)


def marked(text: str) -> str:
    """With a mark for each character that would not show, so that positions hold."""
    return splice(text, [(start, end, "\ufffd" * (end - start)) for start, end in find_invisible(text)])
