"""A plan as coloured lines, with the words that change lit."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import TYPE_CHECKING

from rich.text import Text

from memtend_engine.findings import Finding
from memtend_engine.model import Project
from memtend_engine.plans import DiffLine, FileDiff, Plan
from memtend_engine.text import counted, opcodes, shared_ends
from memtend_tui.widgets.reader import Hanging, Line
from memtend_tui.widgets.text import BAD, CAUTION, GOOD, QUIET, line, starless

if TYPE_CHECKING:
    from memtend_engine.matching import Loss

_COLOURS = {"+": GOOD, "-": BAD, " ": QUIET}
_ACTIONS = {"create": "  new file", "delete": "  deleted, and kept in the history", "edit": "", "move": ""}
_WORD = re.compile(r"\w+|\W")
_MOST_WARNINGS = 5
_AROUND = 20
_ONE_ROW = 68
_MOST_PAIRED = 20
UNSEEN = "You had not seen all of this change."
READING_SECONDS = 0.5
"""A key that comes sooner than this after the screen changed was meant for what stood there before."""


def size_of(diffs: Sequence[FileDiff]) -> str:
    added, removed = (sum(diff.count_of(sign) for diff in diffs) for sign in "+-")
    return f"{counted(len(diffs), 'file')}, +{added} -{removed}"


def notice_lines(
    plan: Plan, warnings: Sequence[Finding], lost: Sequence["Loss"] = (), most_lost: int = 3, *, kind: str = ""
) -> Iterator[Line]:
    """What to know before reading the diff, starting with the text that would be gone. `kind` is the intent's."""
    for fate, group in groupby(lost, key=lambda loss: loss.fate):
        alike = list(group)
        colour = BAD if alike[0].is_grave else CAUTION
        lead = line((f"{fate}: ", f"bold {colour}"))
        if len(alike) == 1:
            yield Hanging(line(" "), line(lead, starless(alike[0].in_words)), wrap=most_lost > 3)
            continue
        yield line(lead, counted(len(alike), "passage"))
        for loss in alike[:most_lost]:
            yield Hanging(line(("  - ", colour)), line(starless(loss.in_words)), wrap=most_lost > 3)
        if alike[most_lost:]:
            yield line((f"   and {len(alike) - most_lost:,} more, in the diff below", QUIET))
    verb = "Comes back with" if kind == "restore" else "Adds"
    for finding in warnings[:_MOST_WARNINGS]:
        name = finding.path.rpartition("/")[2]
        yield line((f"{verb} {finding.rule}: ", f"bold {CAUTION}"), (f"{name} {finding.message}", CAUTION))
    if len(warnings) > _MOST_WARNINGS:
        yield line((f"And {len(warnings) - _MOST_WARNINGS} more new warnings.", CAUTION))
    for note in plan.notes:
        yield line((note, CAUTION))


def diff_lines(
    diffs: Sequence[FileDiff],
    project: Project,
    name: Callable[[str], str] | None = None,
    *,
    wrapped: str = "+-",
    is_tight: bool = False,
) -> Iterator[Line]:
    """Lines whose sign is not among `wrapped` are cut to one row. `is_tight` drops a long line's unchanged ends."""
    name = name or project.short
    for diff in diffs:
        ends = [*filter(None, (diff.moved_from, diff.path))]
        names = map(name if len({*map(name, ends)}) == len(ends) else project.short, ends)
        yield line((" → ".join(names), "bold"), (_ACTIONS[diff.action], QUIET))
        for position, hunk in enumerate(diff.hunks):
            if position:
                yield Hanging(line(("    ⋮", QUIET)), line())
            for changed, run in groupby(hunk, key=lambda row: row.sign != " "):
                rows = list(run)
                for row, text in zip(rows, _lit(rows, is_tight), strict=True):
                    number = row.old_number if row.sign == "-" else row.new_number
                    gutter = line((f"{number:5} ", QUIET), (f"{row.sign} ", _COLOURS[row.sign]))
                    yield Hanging(gutter, text, wrap=row.sign in wrapped, essential=changed)


def _lit(rows: list[DiffLine], is_tight: bool) -> Iterable[Text]:
    """Of a long run, only the rows that come into view are styled."""
    unlit = (line((starless(row.text), _COLOURS[row.sign])) for row in rows)
    half = len(rows) // 2
    if half > _MOST_PAIRED or [row.sign for row in rows] != ["-"] * half + ["+"] * half:
        return unlit
    texts = list(unlit)
    for n in range(half):
        _light_words(texts[n], texts[n + half])
        if is_tight and max(len(texts[n]), len(texts[n + half])) > _ONE_ROW:
            texts[n], texts[n + half] = _middles(texts[n], texts[n + half])
    return texts


def _middles(old: Text, new: Text) -> tuple[Text, Text]:
    start, end = shared_ends(old.plain, new.plain)
    start, end = old.plain.rfind(" ", 0, max(0, start - _AROUND)) + 1, max(0, end - _AROUND)
    old, new = (line("…" * bool(start), each[start : len(each) - end], "…" * bool(end)) for each in (old, new))
    return old, new


def _light_words(old: Text, new: Text) -> None:
    before, after = _WORD.findall(old.plain), _WORD.findall(new.plain)
    changes = [code for code in opcodes(before, after) if not code.equal]
    if len(changes) > 4 or sum(code.end - code.start for code in changes) * 2 > len(before):
        return
    old_at, new_at = ([0, *accumulate(map(len, words))] for words in (before, after))
    for code in changes:
        old.stylize("reverse", old_at[code.start], old_at[code.end])
        new.stylize("reverse", new_at[code.new_start], new_at[code.new_end])
