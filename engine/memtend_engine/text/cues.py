"""Trying a slow pattern only near the words that every match of it holds.

Looking for a literal is many times quicker than a pattern that opens with a boundary or a choice of words.
"""

import re
from collections.abc import Iterable, Iterator


def cue_offsets(text: str, cues: Iterable[str]) -> list[int]:
    """Where any of the cues starts, in order. Cues are in lower case, and are found in either."""
    lower = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    return sorted(found.start() for cue in cues if cue in lower for found in re.finditer(re.escape(cue), lower))


def cued_matches(pattern: re.Pattern[str], text: str, cues: Iterable[str], longest: int) -> Iterator[re.Match[str]]:
    """The same as `pattern.finditer(text)`, provided that a cue starts within each match.

    No match, with what it looks ahead at, may be longer than `longest`.
    """
    taken = 0
    for at in cue_offsets(text, cues):
        while at >= taken and (match := pattern.search(text, max(taken, at - longest), at + longest + 1)):
            if match.start() > at:
                break
            taken = match.end()
            yield match
