"""What loaders share: whole files, cuts, and rules that are only for some files.

In a glob, `*` stops at a slash, `**` does not, and braces expand.
"""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache

from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document
from memtend_engine.model.harness import Start
from memtend_engine.model.load import Loaded
from memtend_engine.text.lines import line_at
from memtend_engine.text.words import utf16_length

_INNERMOST_BRACES = lazy_pattern(r"\{([^{}]*,[^{}]*)\}")
_ONE_OF_A_LIST = lazy_pattern(r"(?:[^,{]|\{[^}]*+\}?)++")
_MOST_EXPANSIONS = 200


def globs_in(written: str) -> list[str]:
    """The globs of a header's value, which commas outside braces separate."""
    parts = (part.strip().removeprefix("- ").strip("\"' ") for part in _ONE_OF_A_LIST.findall(written))
    return [part for part in parts if part]


@lru_cache(maxsize=512)
def expanded(glob: str) -> tuple[str, ...]:
    done, waiting = [], [glob]
    for each in waiting:
        if len(waiting) < _MOST_EXPANSIONS and (braces := _INNERMOST_BRACES.search(each)):
            waiting += [each[: braces.start()] + choice + each[braces.end() :] for choice in braces[1].split(",")]
        else:
            done.append(each)
    return tuple(done)


def matches(glob: str, path: str) -> bool:
    names = path.split("/")
    return any(_matches(each.removeprefix("./").split("/"), names) for each in expanded(glob))


def _matches(parts: list[str], names: list[str]) -> bool:
    """Follows every way at once, so that no pattern can take long."""
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        elif not (reached := {n + 1 for n in reached if n < len(names) and fnmatchcase(names[n], part)}):
            return False
    return len(names) in reached


def matches_any(glob: str, files: list[str]) -> bool:
    """As in .gitignore, a name without a slash counts at any depth, and a folder stands for its files."""
    for each in expanded(glob):
        longest = max(re.split(r"[*?/]|\[.*\]", each), key=len)
        pattern = f"{each.rstrip('/')}/**" if "/" in each else f"**/{each}/**"
        if any(longest in path and matches(pattern, path) for path in files):
            return True
    return False


def fixed_part(glob: str) -> str:
    """The folders before the first wildcard, with their last slash; all of a glob that has none."""
    glob = glob.removeprefix("./")
    wildcard = re.search(r"[*?\[{]", glob)
    return glob[: glob.rfind("/", 0, wildcard.start()) + 1] if wildcard else glob


UNTRUSTED = "never: the project is marked as untrusted"
WHEN_TOLD = "only if the agent is told to read it"
UNCONNECTED = "never: nothing links, imports or names it"
ONCE_TRUSTED = "once you trust the project"


def whole(document: Document, when: str | None = None) -> Loaded:
    return Loaded(document, document.text, document.size, when=when, note=document.problem or "")


def head_only(document: Document, room: int) -> Loaded:
    """The first `room` bytes."""
    loaded = whole(document)._replace(limit=room)
    if document.size <= room:
        return loaded
    text = loaded.text[: len(document.raw[:room].decode("utf-8-sig", "ignore").replace("\r\n", "\n"))]
    first = line_at(text, len(text))
    return loaded._replace(text=text, lost=document.size - room, cut=(first, max(first, len(document.lines))))


def head_and_tail(document: Document, room: int, head_share: float, tail_share: float) -> Loaded:
    """A file of more than `room` characters loses its middle. The shares are of `room`."""
    loaded = whole(document)
    text = loaded.text.rstrip()
    loaded = loaded._replace(text=text, size=utf16_length(text), unit="characters", limit=room)
    if loaded.size <= room:
        return loaded
    kept = len(text) * room // loaded.size
    loaded = without_middle(loaded, int(kept * head_share), len(text) - round(kept * tail_share))
    return loaded._replace(text=loaded.text if room else "", lost=loaded.size - round(room * (head_share + tail_share)))


def without_middle(loaded: Loaded, start: int, end: int) -> Loaded:
    text = loaded.text
    return loaded._replace(text=f"{text[:start]}\n…\n{text[end:]}", cut=(line_at(text, start), line_at(text, end - 1)))


def globs_of(document: Document, key: str) -> tuple[str, ...]:
    """The globs that a rule's header limits it to; none if it is for every file."""
    globs = tuple(glob for value in document.header.get_list(key) for glob in globs_in(value))
    return () if {"**", "**/*"} & set(globs) else globs


def scoped(document: Document, key: str, base: str, when: str | None = None) -> Loaded:
    """A rule that loads with the files that its header names from `base`, or else `when`."""
    globs = globs_of(document, key)
    return whole(document, with_files_like(globs) if globs else when)._replace(globs=globs, base=base)


def with_files_like(globs: Iterable[str]) -> str:
    return f"with files like {', '.join(globs)}"


def with_files_in(start: Start, folder: str) -> str:
    return f"with files in {start.project.short(folder)}/"


def below(start: Start, names: Iterable[str]) -> Iterator[tuple[Document, str]]:
    """Instructions in subfolders, which load once the agent works there."""
    for name in names:
        for folder in start.folders_below(name.partition("/")[0]):
            yield from ((document, with_files_in(start, folder)) for document in start.present(folder, name))


def first_of(documents: list[Document], when: str | None = None) -> Iterator[Loaded]:
    """For a harness that takes only the first of several names."""
    yield from (whole(document, when) for document in documents[:1])
    yield from displaced(documents[1:], documents[0]) if documents else ()


def displaced(documents: Iterable[Document], winner: Document) -> Iterator[Loaded]:
    for document in (document for document in documents if document.real != winner.real):
        yield whole(document, f"never: {winner.file_name} takes its place")._replace(displaced_by=winner)


def once(documents: Iterable[Document]) -> list[Document]:
    """Without those that are only another name for an earlier one."""
    by_real: dict[str, Document] = {}
    for document in documents:
        by_real.setdefault(document.real, document)
    return list(by_real.values())
