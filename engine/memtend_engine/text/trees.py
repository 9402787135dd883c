"""The paths in a directory tree that is drawn in a code block."""

from collections.abc import Iterator

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.mentions import Mention, MentionKind, as_path

_BRANCH = lazy_pattern(r"([\s│|]*?)(?:[├└]─++|[|`+\\]--++) ?(\S+)")


def drawn_paths(text: str, start: int, end: int) -> Iterator[Mention]:
    """Each branch under its whole path. The tree's top line comes first in that, though it may be only a title."""
    above: list[tuple[int, str | None]] = []
    for line in text[start:end].split("\n"):
        if branch := _BRANCH.match(line):
            above = [*(step for step in above if step[0] < branch.end(1)), (branch.end(1), _name(branch[2]))]
            names = [name for _, name in above if name]
            if len(names) == len(above):
                path = "/".join(name.rstrip("/") for name in names) + "/" * branch[2].endswith("/")
                yield Mention(MentionKind.PATH, path, start + branch.start(2), True, drawn_as=branch[2])
        elif line[:1].strip(" \t│|"):
            top = line.split()[0]
            above = [(-1, _name(top))] if "/" in top.strip(".") and top not in ("./", "/") else []
        start += len(line) + 1


def _name(written: str) -> str | None:
    """None for a glob or a placeholder, below which nothing is known."""
    return written if as_path(f"{written.rstrip('/')}/") else None
