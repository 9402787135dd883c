from collections.abc import Iterator
from functools import partial

from memtend_engine.model import Document, Finding, Intent, Role, Rule, Severity, each_document
from memtend_engine.store.index_edits import reorder
from memtend_engine.store.status import is_retired_entry
from memtend_engine.text.index import IndexLine, LineKind, rank

_STALE_RANK = 4


def _rank(line: IndexLine) -> tuple[int]:
    if line.priority is None and is_retired_entry(line):
        return (_STALE_RANK,)
    return (rank(line.priority),)


def check(index: Document) -> Iterator[Finding]:
    lowest: tuple[int, IndexLine] | None = None
    for number, line in enumerate(index.index_lines, 1):
        if line.text[:1] in (" ", "\t") and line.kind is not LineKind.BLANK:
            continue
        if line.kind is not LineKind.ENTRY:
            lowest = None
        elif lowest is None or _rank(line) > _rank(lowest[1]):
            lowest = (number, line)
        elif _rank(line) < _rank(lowest[1]):
            fix = Intent(
                "Put stars first and stale lines last", partial(reorder, index_path=index.path, key=_rank), safe=True
            )
            if line.priority:
                yield Finding(
                    index.path, number, index.file_name, f"{line.title} is starred, but not at the top", (fix,)
                )
            else:
                yield Finding(
                    index.path, lowest[0], index.file_name, f"{lowest[1].title} is stale, but not sunk", (fix,)
                )
            return


RULE = Rule(
    "index-order",
    Severity.NOTE,
    harm=30,
    summary="Stars are not first, or stale lines have not sunk",
    why="The top of the index is read first and the bottom is cut first.",
    check=each_document([Role.INDEX], check),
    convention=True,
)
