"""Whether a file has lost the text of its copy, and what only looks like a loss: git's doing, or a purge's."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from memtend_engine.text.encoding import NotText, decode, encode_like
from memtend_engine.text.secrets import MASK, mask_secrets
from memtend_engine.text.unmasking import unmask

QUARTER = 0.25
# A line or two from a very short file is an ordinary edit.
_LEAST_BYTES = 80


class Step(NamedTuple):
    """A file's text in one commit that was checked out."""

    text: bytes | None
    is_new_work: bool
    """The commit was made here, after the review."""


def is_quarter(lost: int, size: int) -> bool:
    return lost >= max(QUARTER * size, _LEAST_BYTES)


def has_shrunk(before: bytes, after: bytes) -> bool:
    return is_quarter(len(before) - len(after), len(before))


def is_overwritten(before: bytes, after: bytes) -> bool:
    """A quarter of the words have gone, however many took their place. A header's own words hardly ever go."""
    if before == after:
        return False
    body = before.partition(b"\n---")[2] if before.startswith(b"---") else b""
    words = body.split() if body.strip(b"- \r\n") else before.split()
    gone = Counter(words) - Counter(after.split())
    return sum(map(len, gone.elements())) > QUARTER * sum(map(len, words))


def has_lost_text(before: bytes, after: bytes | None) -> bool:
    return after is None or has_shrunk(before, after) or is_overwritten(before, after)


def has_every_line(before: bytes, after: bytes | None) -> bool:
    return after is not None and set(before.splitlines()).issubset([b"", *after.splitlines()])


def as_git_left_it(copy: bytes, steps: Sequence[Step], stashed: Sequence[bytes | None]) -> bytes | None:
    """What to compare a file with. That is its copy, unless git holds the copy's text and has put another there.

    What was committed here is somebody's edit, and stays one when git brings it back from another branch.
    """
    holds = cache(lambda text: has_every_line(unmasked(copy, text), text))
    left: bytes | None = copy
    edited_from: dict[bytes | None, bytes | None] = {}
    is_held, last = False, None
    for text, is_new_work in steps:
        if holds(text):
            is_held, left = True, copy
        elif text != last and is_new_work:
            if is_held := is_held or not has_lost_text(copy, text):
                edited_from[text] = left
        elif text != last and is_held:
            left = edited_from.get(text, text)
        last = text
    is_stashed = not holds(last) and any(map(holds, stashed))
    return last if is_stashed else left


def unmasked(copy: bytes, now: bytes | None) -> bytes:
    """A purged copy, with the lines whose secrets the file still has. So no mask is shown or restored for those."""
    if now is None or copy == now or MASK.encode() not in copy:
        return copy
    try:
        text, current = decode(copy), decode(now)
    except NotText:
        return copy
    return encode_like(copy, unmask(text, mask_secrets(current), current, same_lines_only=True).text)
