"""Edits by line number. Only `\\n` ends a line, and lines count from 1."""

from collections.abc import Sequence

Replacement = tuple[int, int, str]


def split_lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def replace_lines(text: str, first: int, last: int, new: Sequence[str]) -> str:
    """Swap lines `first` to `last` for `new`, keeping the presence or absence of a final newline."""
    lines = split_lines(text)
    lines[first - 1 : last] = new
    return join_like(text, lines)


def insert_lines(text: str, before: int, new: Sequence[str]) -> str:
    return replace_lines(text, before, before - 1, new)


def join_like(text: str, lines: Sequence[str]) -> str:
    return "\n".join(lines) + ("\n" if lines and (not text or text.endswith("\n")) else "")


def append_block(text: str, block: str) -> str:
    """`block` as a paragraph of its own at the end."""
    gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
    return text + gap + block.removesuffix("\n") + "\n"


def splice(text: str, replacements: Sequence[tuple[int, int, str]]) -> str:
    """Apply (start, end, new) replacements that do not overlap."""
    parts, at = [], 0
    for start, end, new in sorted(replacements):
        parts += [text[at:start], new]
        at = end
    return "".join(parts) + text[at:]


def margin(text: str) -> int:
    return len(text) - len(text.lstrip()) if text.strip() else 0
