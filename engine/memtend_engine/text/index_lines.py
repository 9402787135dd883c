"""The lines that one index entry takes, and what is left of them without it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.index import LIST_ITEM, IndexLine, LineKind, parse_index
from memtend_engine.text.lines import margin
from memtend_engine.text.links import Link, as_words
from memtend_engine.text.secrets import MASK

_BELOW_ANY_HEADING = 7
_LAST_PARTING = lazy_pattern(r"\s*[·•|,;/]\s*$")


def entry_end(lines: tuple[IndexLine, ...], n: int) -> int:
    """The position after the entry at `n` and the lines that it wraps onto."""
    n += 1
    while n < len(lines) and lines[n].kind is LineKind.WRAPPED:
        n += 1
    return n


def indent(line: IndexLine) -> int:
    """A single space nests nothing."""
    text = line.text.expandtabs(4)
    return (len(text) - len(text.lstrip())) // 2


def block_end(lines: tuple[IndexLine, ...], n: int) -> int:
    """The position after the entry at `n` and all that is nested under it, which moves with it."""
    end = entry_end(lines, n)
    while end < len(lines) and lines[end].kind is not LineKind.BLANK and indent(lines[end]) > indent(lines[n]):
        end += 1
    return end


def is_numbered(line: IndexLine) -> bool:
    return _marker(line.text).strip()[:1].isdigit()


def is_in_bare_list(line: IndexLine, entry: IndexLine) -> bool:
    """As in `[a](a.md), [b](b.md)`, where there is no place for one entry's hook."""
    gaps = (line.text[one.end : other.start] for one, other in pairwise(line.parts))
    return not entry.hook and any(gap.strip() in ",;/" for gap in gaps)


def wrapped_lines(lines: tuple[IndexLine, ...], n: int, entry: IndexLine) -> tuple[IndexLine, ...]:
    """Of several entries on a line, only the last goes on below."""
    return lines[n + 1 : entry_end(lines, n)] if entry.start == lines[n].entries[-1].start else ()


def hook_at(lines: tuple[IndexLine, ...], n: int, entry: IndexLine) -> str:
    below = wrapped_lines(lines, n, entry) if lines[n].entries else ()
    return " ".join([entry.hook, *(line.text.strip() for line in below)]).strip()


def cited_in(lines: tuple[IndexLine, ...], n: int, entry: IndexLine) -> list[tuple[Link, str]]:
    """The links in an entry's hook, each with its text as written."""
    own = [(link, entry.text) for link in entry.links[1:]]
    below = [(link, line.text) for line in wrapped_lines(lines, n, entry) for link in line.links]
    return [(link, text[link.start : link.end]) for link, text in (*own, *below)]


def alone(lines: tuple[IndexLine, ...], n: int, entry: IndexLine) -> list[str]:
    """The entry as lines of its own, with whatever its line says of all its entries."""
    line, text = lines[n], lines[n].text
    if line.parts:
        label = text[: line.parts[0].start]
        label = _marker(text) if _LAST_PARTING.search(label) else label
        text = label + text[entry.start : entry.end] + text[line.parts[-1].end :]
    return [text, *(below.text for below in wrapped_lines(lines, n, entry))]


def _marker(text: str) -> str:
    marker = LIST_ITEM.match(text)
    return marker[0] if marker else text[: margin(text)]


def shared_without(lines: tuple[IndexLine, ...], n: int, entry: IndexLine) -> list[str]:
    """A shared line and its wrapped lines, less one entry."""
    parts, text = lines[n].parts, lines[n].text
    at = [part.start for part in parts].index(entry.start)
    if at + 1 < len(parts):
        below = [line.text for line in lines[n + 1 : entry_end(lines, n)]]
        return [text[: entry.start] + text[parts[at + 1].start :], *below]
    return [_LAST_PARTING.sub("", text[: entry.start]) + text[entry.end :]]


class Cut(NamedTuple):
    """Without one entry, the lines from `first` up to `end` become `left`. Positions count from 0."""

    first: int
    end: int
    left: list[str]


def cut_entry(
    lines: tuple[IndexLine, ...],
    n: int,
    entry: IndexLine,
    is_needed: Callable[[Link], bool],
    *,
    with_details: bool = False,
) -> Cut:
    """A link in its hook stays if it `is_needed`, as the only way to another memory.

    `with_details` also takes the lines nested under it, unless they lead to other files.
    """
    line, end = lines[n], entry_end(lines, n)
    kept = " · ".join(dict.fromkeys(written for link, written in cited_in(lines, n, entry) if is_needed(link)))
    if line.parts:
        return Cut(n, end, shared_without(lines, n, entry) + [_marker(line.text) + kept] * bool(kept))
    if kept and line.is_row:
        first = entry.links[0]
        return Cut(n, end, [line.text[: first.start] + as_words(first) + line.text[first.end :]])
    # What was nested under it moves up, or it would read as part of the entry above.
    if with_details and not any(below.links for below in lines[end : block_end(lines, n)]):
        end = block_end(lines, n)
    nested = [below.text for below in lines[end : block_end(lines, n)]]
    spare = max(0, min(map(margin, nested), default=0) - margin(line.text))
    left = [_marker(line.text) + kept] * bool(kept) + [text[spare:] for text in nested]
    is_spaced = not left and n > 0 and _is_blank(lines, n - 1) and _is_blank(lines, end)
    neighbours = (*lines[max(n - 2, 0) : n], *lines[end : end + 2])
    is_spaced &= any(other.kind in (LineKind.ENTRY, LineKind.WRAPPED) for other in neighbours)
    return Cut(n - is_spaced, end + len(nested), left)


def _is_blank(lines: Sequence[IndexLine], n: int) -> bool:
    return n >= len(lines) or lines[n].kind is LineKind.BLANK


def after_cut(lines: tuple[IndexLine, ...], cut: Cut) -> tuple[IndexLine, ...]:
    """Only what is left is parsed again, so that many cuts in a long index stay quick."""
    return (*lines[: cut.first], *parse_index("\n".join(cut.left)), *lines[cut.end :])


def heading_level(line: IndexLine) -> int:
    return len(line.text.split()[0])


def empty_headings(lines: Sequence[IndexLine], stays: Callable[[int], bool]) -> set[int]:
    """Those with nothing under them but other empty headings. Never a title, nor one with a link or a secret."""
    found, below = set(), 0
    for n, line in reversed([*enumerate(lines)]):
        if line.kind is LineKind.HEADING:
            level = heading_level(line)
            if below <= level and level > 1 and not (line.links or MASK in line.text or stays(n)):
                found.add(n)
            else:
                below = level
        elif line.kind is not LineKind.BLANK:
            below = _BELOW_ANY_HEADING
    return found


def emptied_headings(before: Sequence[IndexLine], after: Sequence[IndexLine]) -> Iterator[tuple[int, range]]:
    """Each heading that has lost all that it held, and the lines that go with it.

    A topic page keeps its opening heading, and one that stands twice could not be told from its twin.
    """
    uses = Counter(line.text for line in before if line.kind is LineKind.HEADING)
    staying = {before[n].text for n in empty_headings(before, lambda _: False)}
    staying.update(line.text for line in before[1:2] if before[0].kind is LineKind.HIDDEN)
    last = 0
    for n in sorted(empty_headings(after, lambda n: after[n].text in staying or uses[after[n].text] > 1)):
        first = next((m for m in range(n, last, -1) if not _is_blank(after, m - 1)), last)
        below = next((m for m in range(n + 1, len(after)) if not _is_blank(after, m)), None)
        last = len(after) if below is None else max(n + 1, below - (n - first))
        yield n, range(first, last)


def without_emptied(before: Sequence[IndexLine], after: Sequence[IndexLine]) -> list[IndexLine]:
    gone = {n for _, lines in emptied_headings(before, after) for n in lines}
    return [line for n, line in enumerate(after) if n not in gone]
