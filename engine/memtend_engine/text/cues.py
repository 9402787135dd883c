"""Trying a slow pattern only where a quick one hints at it.

`re` skips through a text many times faster when a pattern opens with a fixed character or a class of them than when it
opens with a boundary, a lookbehind or a choice of words in either case.
"""

import re
from collections.abc import Iterator


def cued_matches(pattern: re.Pattern[str], text: str, cue: re.Pattern[str], longest: int) -> Iterator[re.Match[str]]:
    """The same as `pattern.finditer(text)`, provided that a match of `cue` starts within each of them.

    No match, with what it looks ahead at, may be longer than `longest`.
    """
    taken = searched = 0
    while hint := cue.search(text, searched):
        at = hint.start()
        match = pattern.search(text, max(taken, at - longest), at + longest + 1)
        if match and match.start() <= at:
            taken = match.end()
            yield match
        searched = max(taken, at + 1)
