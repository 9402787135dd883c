"""Line differences, and the three-way merge that undo rests on."""

from collections.abc import Hashable, Sequence
from itertools import compress, count
from operator import ne
from typing import NamedTuple, TypeVar

Element = TypeVar("Element", bound=Hashable)
# Aligning takes a bit for each pair of lines; past this, the differing middle counts as replaced whole.
_MOST_PAIRS = 1_000_000_000


class Opcode(NamedTuple):
    equal: bool
    start: int
    end: int
    new_start: int
    new_end: int


def shared_ends(old: Sequence[Element], new: Sequence[Element]) -> tuple[int, int]:
    """How many elements are the same at the start, and how many of the rest at the end."""
    shortest = min(len(old), len(new))
    head = next(compress(count(), map(ne, old, new)), shortest)
    return head, next(compress(range(shortest - head), map(ne, reversed(old), reversed(new))), shortest - head)


def opcodes(old: Sequence[Element], new: Sequence[Element]) -> list[Opcode]:
    """Alternating equal and changed stretches that cover both sides."""
    head, tail = shared_ends(old, new)
    middle = _matches(old[head : len(old) - tail], new[head : len(new) - tail])
    matches = [(0, 0, head), *((a + head, b + head, size) for a, b, size in middle)]
    codes: list[Opcode] = []
    at = new_at = 0
    for start, new_start, size in [*matches, (len(old) - tail, len(new) - tail, tail)]:
        if start > at or new_start > new_at:
            codes.append(Opcode(False, at, start, new_at, new_start))
        at, new_at = start + size, new_start + size
        if size:
            codes.append(Opcode(True, start, at, new_start, new_at))
    return codes


def _matches(old: Sequence[Element], new: Sequence[Element]) -> list[tuple[int, int, int]]:
    if not old or not new or len(old) == len(new) == 1 or len(old) * len(new) > _MOST_PAIRS:
        return []
    from rapidfuzz.distance import Indel

    # Numbering the lines rules out the hash collisions that rapidfuzz would take for equality.
    numbers: dict[Element, int] = {}
    left, right = ([numbers.setdefault(line, len(numbers)) for line in side] for side in (old, new))
    return [(m.a, m.b, m.size) for m in Indel.opcodes(left, right).as_matching_blocks() if m.size]


def merge_lines(base: Sequence[Element], ours: Sequence[Element], theirs: Sequence[Element]) -> list[Element] | None:
    """Both sides' changes to `base`, or None where they change the same lines differently."""
    hunks = sorted(dict.fromkeys([*_hunks(base, ours), *_hunks(base, theirs)]), key=lambda hunk: (hunk[0], hunk[1]))
    merged: list[Element] = []
    at = 0
    for start, end, lines in hunks:
        if start < at:
            return None
        merged += [*base[at:start], *lines]
        at = end
    return [*merged, *base[at:]]


def _hunks(base: Sequence[Element], side: Sequence[Element]) -> list[tuple[int, int, tuple[Element, ...]]]:
    changed = [code for code in opcodes(base, side) if not code.equal]
    return [(code.start, code.end, tuple(side[code.new_start : code.new_end])) for code in changed]


def merge_text(base: str, ours: str, theirs: str) -> str | None:
    merged = merge_lines(base.split("\n"), ours.split("\n"), theirs.split("\n"))
    return None if merged is None else "\n".join(merged)
