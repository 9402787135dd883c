"""Sorting an index's entries within their lists."""

from collections.abc import Callable, Iterator, Sequence

from memtend_engine.plans import Edits
from memtend_engine.text.index import IndexLine, LineKind
from memtend_engine.text.index_lines import block_end, indent, is_numbered
from memtend_engine.text.lines import join_like


def sortable_runs(lines: tuple[IndexLine, ...]) -> Iterator[list[range]]:
    """Entries in a row, each with what wraps or nests under it. A numbered list is in its author's order."""
    run: list[range] = []
    n = 0
    while n < len(lines):
        if lines[n].kind is LineKind.ENTRY and not indent(lines[n]) and not is_numbered(lines[n]):
            run.append(range(n, block_end(lines, n)))
            n = run[-1].stop
            continue
        if run:
            yield run
        run, n = [], n + 1
    if run:
        yield run


def is_introduced(lines: tuple[IndexLine, ...], run: list[range]) -> bool:
    """Whether a sentence such as “Read these in turn:” leads into the list."""
    above = next((line for line in reversed(lines[: run[0].start]) if line.kind is not LineKind.BLANK), None)
    return bool(above and above.kind is LineKind.CONTENT and above.text.rstrip("*_ ").endswith((":", "：")))


def reorder(edits: Edits, index_path: str, key: Callable[[IndexLine], Sequence[float]]) -> None:
    """Sort each run by `key`; a shared line goes by its best entry. Headings, prose and steps stay where they are."""
    index = edits.document(index_path)
    lines, texts = index.index_lines, list(index.lines)
    for run in sortable_runs(lines):
        if not is_introduced(lines, run):
            ordered = sorted(run, key=lambda block: line_key(lines[block.start], key))
            texts[run[0].start : run[-1].stop] = [lines[n].text for block in ordered for n in block]
    edits.write(index_path, join_like(index.text, texts))


def line_key(line: IndexLine, key: Callable[[IndexLine], Sequence[float]]) -> tuple[float, ...]:
    return min(tuple(key(entry)) for entry in line.entries or (line,))
