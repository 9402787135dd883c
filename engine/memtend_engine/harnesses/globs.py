"""Globs as harnesses read them: `*` stops at a slash, `**` does not, and braces expand."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

from memtend_engine.memo import lazy_pattern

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


def fixed_part(glob: str) -> str:
    """The folders before the first wildcard, with their last slash; all of a glob that has none."""
    glob = glob.removeprefix("./")
    wildcard = re.search(r"[*?\[{]", glob)
    return glob[: glob.rfind("/", 0, wildcard.start()) + 1] if wildcard else glob
