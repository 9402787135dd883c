from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from memtend_engine.features.index.order import is_introduced, line_key, reorder, sortable_runs
from memtend_engine.findings import Finding, Former, Rule, Severity, each_document
from memtend_engine.model import Document, Role
from memtend_engine.plans import Intent
from memtend_engine.reading.status import is_retired_entry
from memtend_engine.text.index import IndexLine, rank


def _by_stars(entry: IndexLine) -> tuple[int]:
    return (rank(entry.priority),)


def _stale_last(entry: IndexLine) -> tuple[int, bool]:
    return rank(entry.priority), entry.priority is None and is_retired_entry(entry)


def check(index: Document) -> Iterator[Finding]:
    lines = index.index_lines
    runs = (run for run in sortable_runs(lines) if not is_introduced(lines, run))
    pairs = [(upper.start, lower.start) for run in runs for upper, lower in pairwise(run)]
    lift = Intent(
        "Put the starred entries first",
        partial(reorder, index_path=index.path, key=_by_stars),
        safe=True,
        kind="reorder",
    )
    # A word such as DEPRECATED may be what a live rule is about, so sinking is the owner's call.
    sink = Intent("Put the stale entries last", partial(reorder, index_path=index.path, key=_stale_last), kind="sink")
    low_star = next((n for m, n in pairs if line_key(lines[n], _by_stars) < line_key(lines[m], _by_stars)), None)
    high_stale = next((m for m, n in pairs if _is_stale(lines[m]) and not _is_stale(lines[n])), None)
    if low_star is not None:
        title = min(lines[low_star].entries, key=_by_stars).title
        message = f"“{title}” is starred, but stands below entries that matter less"
        stale = (
            ()
            if high_stale is None
            else (Former("index-order", index.path, index.file_name, lines[high_stale].text.strip()),)
        )
        yield Finding(index.path, low_star + 1, index.file_name, message, (lift,), formerly=stale)
    elif high_stale is not None:
        message = f"“{lines[high_stale].title}” is marked as stale, but stands above live entries"
        yield Finding(index.path, high_stale + 1, index.file_name, message, (sink,))


def _is_stale(line: IndexLine) -> bool:
    return bool(line_key(line, _stale_last)[1])


RULE = Rule(
    "index-order",
    Severity.NOTE,
    harm=30,
    summary="Stars are not first, or stale lines have not sunk",
    why="The top of the index is read first and the bottom is cut first.",
    check=each_document([Role.INDEX], check),
    convention=True,
)
