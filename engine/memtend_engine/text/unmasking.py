"""Carrying secrets and their masks through an edit."""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.diff import opcodes
from memtend_engine.text.lines import splice, split_lines
from memtend_engine.text.secrets import MASK, mask_secrets, may_gain_secret

_RUN = lazy_pattern(rf"{MASK}+(?:\s+{MASK}+)*")


class Unmasked(NamedTuple):
    text: str
    restored: list[tuple[int, int]]
    """Where the secrets stand again."""
    is_certain: bool
    """False if a mask was left because it could stand for either of two secrets."""


class _Run(NamedTuple):
    start: int
    end: int
    surroundings: tuple[object, object, object]
    """What it is recognised by, surest first: with the line above, with its own line, and by its shape alone."""


def unmask(edited: str, masked: str, plain: str, *, same_lines_only: bool = False) -> Unmasked:
    """`masked` is the view of `plain` that `edited` was made from. Each secret returns once, so a copy stays masked."""
    old, new = _runs(masked), _runs(edited)
    values: dict[_Run, str] = {}
    for level in range(2 if same_lines_only else 3):
        waiting: defaultdict[object, list[_Run]] = defaultdict(list)
        wanting: defaultdict[object, list[_Run]] = defaultdict(list)
        for runs, groups in ((old, waiting), (new, wanting)):
            for run in runs:
                groups[run.surroundings[level]].append(run)
        for key, places in wanting.items():
            hidden = [plain[run.start : run.end] for run in waiting[key]]
            if len(set(hidden)) == 1 or (level == 0 and len(hidden) == len(places)):
                values.update(zip(places, hidden, strict=False))
                del waiting[key][: len(places)]
        old = sorted(run for runs in waiting.values() for run in runs)
        new = [run for run in new if run not in values]
    text = splice(edited, [(run.start, run.end, value) for run, value in values.items()])
    restored = [(run.start, run.end) for run, value in values.items() if MASK not in value]
    return Unmasked(text, restored, {r.surroundings[2] for r in old}.isdisjoint(r.surroundings[2] for r in new))


def _runs(text: str) -> list[_Run]:
    runs = []
    for match in _RUN.finditer(text):
        start, end = match.span()
        line_start = text.rfind("\n", 0, start) + 1
        line = (text[line_start:start], match[0], text[end : end + 200].partition("\n")[0])
        above = text[max(line_start - 200, 0) : line_start].rstrip().rpartition("\n")[2]
        runs.append(_Run(start, end, ((above, line), line, match[0])))
    return runs


# A shorter stretch that two texts share is chance.
_LEAST_KEPT = 3
# An editor asks about the same opened text at every key.
_masked_opened = lru_cache(maxsize=1)(mask_secrets)


def masked_as_before(opened: str, text: str, known: Collection[str] = ()) -> str:
    """`text` is an edit of `opened`. What was masked there and is still here stays masked, as does any new secret."""
    hidden = _masked_opened(opened, frozenset(known))
    if hidden == opened and not known and not may_gain_secret(text, {*split_lines(text)} - {*split_lines(opened)}):
        return text
    masked = mask_secrets(text, known)
    if hidden == opened:
        return masked
    old, new, old_masked, new_masked = (each.splitlines(keepends=True) for each in (opened, text, hidden, masked))
    result = ""
    for code in opcodes(old, new):
        was, now = slice(code.start, code.end), slice(code.new_start, code.new_end)
        result += _carried_over(*map("".join, (old[was], new[now], old_masked[was], new_masked[now])))
    return result


def _carried_over(old: str, new: str, old_masked: str, new_masked: str) -> str:
    if old == old_masked or old_masked == new_masked:
        return new_masked
    characters = list(new_masked)
    for code in opcodes(old, new):
        if code.equal and code.end - code.start >= _LEAST_KEPT:
            for at, character in enumerate(old_masked[code.start : code.end], code.new_start):
                if character == MASK:
                    characters[at] = MASK
    return "".join(characters)
