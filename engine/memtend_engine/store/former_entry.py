"""An entry that is out of its index. It holds its own text only, and knows other lines by a key."""

from collections.abc import Callable, Sequence
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from memtend_engine.text.index import IndexLine
from memtend_engine.text.index_lines import Cut, alone, entry_end, shared_without
from memtend_engine.text.lines import margin, splice
from memtend_engine.text.links import find_links
from memtend_engine.text.secrets import mask_secrets

_LONGEST_KEY = 80


class FormerEntry(NamedTuple):
    """The key of an entry is the path of its memory when that is not archived, and of any other line its digest."""

    lines: Sequence[str]
    after: str = ""
    before: str = ""
    blanks: int = 0
    """How many blank lines stood above it, or -1 if one was taken out with it."""
    peers: Sequence[str] = ()
    """The keys of all that shared its line, itself included, in order."""
    partings: Sequence[str] = ()
    """The punctuation after each peer but the last."""
    has_ending: bool = False
    """Whether the words after the last link were said of all the peers."""
    stub: Sequence[str] = ()
    """The line that it left in its place, for a link that nothing else in the index has."""
    nested: Sequence[str] = ()
    """The keys of the lines under it that stayed, each with `dedented` fewer spaces."""
    dedented: int = 0
    left_a_line: bool = False


def digest(text: str) -> str:
    """Of a line without its secrets, and without its links, which change when files move."""
    words = splice(text, [(link.start, link.end, "") for link in find_links(text)])
    return "#" + sha256(mask_secrets(words).strip()[:_LONGEST_KEY].encode(errors="replace")).hexdigest()[:12]


def described(
    lines: tuple[IndexLine, ...], n: int, entry: IndexLine, cut: Cut, key: Callable[[IndexLine], str]
) -> FormerEntry:
    """All but its place among the lines."""
    if not cut.left:
        return FormerEntry([line.text for line in lines[n : cut.end]])
    line, former = lines[n], FormerEntry(alone(lines, n, entry), left_a_line=True)
    if not line.parts:
        below = lines[entry_end(lines, n) : cut.end]
        if not any(other.links for other in below):  # mere details go with it
            return former._replace(lines=[other.text for other in lines[n : cut.end]], stub=cut.left)
        dedented = margin(below[-1].text) - margin(cut.left[-1])
        return former._replace(stub=cut.left[: -len(below)], nested=[*map(key, below)], dedented=dedented)
    peers = [*map(key, line.parts)]
    partings = [line.text[one.end : other.start] for one, other in pairwise(line.parts)]
    label = line.text[: line.parts[0].start]
    if not former.lines[0].startswith(label):  # it is a fact, which stays when all its entries have gone
        fact = label.rstrip()[:-1].rstrip()
        peers, partings = [digest(fact), *peers], [label[len(fact) :], *partings]
    return former._replace(
        peers=peers,
        partings=partings,
        has_ending=bool(line.text[line.parts[-1].end :].strip()),
        stub=cut.left[len(shared_without(lines, n, entry)) :],
    )
