"""Putting a file's secrets back into an edited copy of its masked text."""

from collections import defaultdict
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.lines import splice
from memtend_engine.text.secrets import MASK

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
