"""Every name whose definition a commit took away, from one pass over the patches."""

import os
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from memtend_engine.disk.git.run import LOG, Git, GitFailed, Head
from memtend_engine.disk.state.files import load_cached, save_cached
from memtend_engine.features.staleness.definitions import defined_in, is_code

_CACHE, _FORMAT = "git-definitions", 2
_SECONDS = 30
_LARGEST_PATCH = 2_000_000
_LEAST_LIKENESS = 0.6
# Git tries every pattern on every path, so only the bulky kinds are left out there.
_BULKY = "md json jsonl lock log txt csv svg png jpg gif webp mp4 wasm".split()


class Removals(NamedTuple):
    names: dict[str, Any]
    """The last commit to take each name away: its id and time, the file, and its likely successors."""
    is_whole: bool


def read_removals(git: Git, head: Head, cache: str) -> Removals:
    key = f"{_FORMAT} {head.depth}"
    known: dict[str, Any]
    earlier, known, is_whole = load_cached(cache, _CACHE, key) or ["", {}, True]
    if earlier == head.commit:
        return Removals(known, is_whole)
    if not git.is_ancestor(earlier, head.commit):
        earlier, known, is_whole = "", {}, True
    found: dict[str, Any] = {}
    shape = ("-p", "-U0", "-M", "--diff-filter=MDR", "--no-prefix", "--submodule=short", "--format=%x00%h %at")
    span = f"{earlier}..{head.commit}" if earlier else head.commit
    excluded = [f":(exclude)*.{extension}" for extension in _BULKY]
    try:
        with git.stream(*LOG, *shape, "--abbrev=12", span, "--", *excluded, seconds=_SECONDS) as output:
            for id, time, path, hunks in _patches(output):
                is_own = is_code(path) and not path.startswith("vendor/") and "node_modules/" not in path
                for name, added in _taken_away(hunks) if is_own else ():
                    found.setdefault(name, [id, time, path, added])
    except GitFailed:
        is_whole = False
    known.update(found)
    save_cached(cache, _CACHE, key, [head.commit, known, is_whole])
    return Removals(known, is_whole)


def _patches(output: IO[bytes]) -> Iterator[tuple[str, int, str, list[bytes]]]:
    id, time, path, size = "", 0, "", 0
    hunks: list[list[bytes]] = []
    for line in output:
        first = line[:1]
        if hunks and first in b"+-":
            size += len(line)
            if size < _LARGEST_PATCH and len(line) < 1_000:
                hunks[-1].append(line)
        elif first == b"@" and size < _LARGEST_PATCH:
            hunks.append([])
        elif first == b"-":
            path = os.fsdecode(line[4:].rstrip(b"\t\n"))
        elif first in b"d\0" and (hunks or first == b"\0"):
            yield id, time, path, [b"".join(hunk) for hunk in hunks]
            hunks, size = [], 0
            if first == b"\0":
                id, _, stamp = line[1:].decode().strip().partition(" ")
                time = int(stamp) if stamp.isdecimal() and len(stamp) < 12 else 0
    yield id, time, path, [b"".join(hunk) for hunk in hunks]


def _taken_away(hunks: list[bytes]) -> Iterator[tuple[str, str | list[str]]]:
    """With no context, a hunk is its removed lines and then its added ones."""
    halves = [hunk.partition(b"\n+") for hunk in hunks if hunk.startswith(b"-")]
    old = [(defined_in(removed), removed, added) for removed, _, added in halves]
    every_old = {name for names, _, _ in old for name in names}
    for names, removed, added in old:
        if names:
            new = defined_in(b"+" + added)
            fresh = [name for name in new if name not in every_old][:5]
            # One line, changed in nothing but its name, is a renaming however unlike the names are.
            is_renaming = len(names) == len(fresh) == 1 and b"(" in removed and b"\n" not in removed
            is_renaming = is_renaming and removed[1:].replace(names[0].encode(), fresh[0].encode()) == added.rstrip(
                b"\n"
            )
            yield from ((name, fresh[0] if is_renaming else fresh) for name in names if name not in new)


def likely_successor(name: str, added: str | list[str]) -> str | None:
    """`added` is the one name that certainly replaced it, or the names that might have."""
    if isinstance(added, str):
        return added
    from difflib import get_close_matches

    alike = [other for other in added if other.startswith("-") == name.startswith("-")]
    return next(iter(get_close_matches(name, alike, 1, _LEAST_LIKENESS)), None)
