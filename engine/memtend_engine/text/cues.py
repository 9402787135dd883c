"""Trying a slow pattern only near the words that every match of it holds.

Looking for a literal is many times quicker than a pattern that opens with a boundary or a choice of words.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from memtend_engine.memo import lazy_pattern

_ONLY_LETTERS = bytes(ord(c.lower() if c.isalpha() and c.isascii() else " ") for c in map(chr, range(256)))


def cue_offsets(text: str, cues: Iterable[str]) -> list[int]:
    """Where any of the cues starts, in order. Cues are in lower case, and are found in either."""
    lower = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    return sorted(found.start() for cue in cues if cue in lower for found in re.finditer(re.escape(cue), lower))


class WordCues:
    """Many cues, sought in one pass. Those in ASCII must start a word, and may wrap onto the next line."""

    def __init__(self, cues: list[str]) -> None:
        words = sorted(cue.replace(" ", " +") for cue in cues if cue.isascii())
        # Grouped by first letter, most words of a text are turned down in a third of the time.
        groups = (f"{first}(?:{'|'.join(word[1:] for word in rest)})" for first, rest in groupby(words, lambda w: w[0]))
        self._words = lazy_pattern(f" (?={'|'.join(groups)})".encode())
        self._others = [cue for cue in cues if not cue.isascii()]

    def offsets(self, text: str) -> list[int]:
        letters = f" {text}".replace("İ", "I").encode("ascii", "replace").translate(_ONLY_LETTERS)
        found = [space.start() for space in self._words.finditer(letters)]
        return found if text.isascii() else sorted(found + cue_offsets(text, self._others))


def cued_matches(pattern: re.Pattern[str], text: str, cues: list[int], longest: int) -> Iterator[re.Match[str]]:
    """The same as `pattern.finditer(text)`, provided that one of the `cues`, which are offsets, is within each match.

    No match, with what it looks ahead at, may be longer than `longest`.
    """
    taken = 0
    for at in cues:
        while at >= taken and (match := pattern.search(text, max(taken, at - longest), at + longest + 1)):
            if match.start() > at:
                break
            taken = match.end()
            yield match
