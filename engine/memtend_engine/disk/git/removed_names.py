"""Which commit took a name's definition away.

Reading every patch of a long history is slow. So the main line is cut into stretches, each read as one patch. Only a
stretch that lost a wanted name is read commit by commit. A name that came and went within one stretch is not seen.
"""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from memtend_engine.disk.git.log import Log
from memtend_engine.disk.git.patches import FilePatch, read_patches
from memtend_engine.disk.git.run import Git, GitFailed, Head
from memtend_engine.disk.state.files import load_cached, save_cached
from memtend_engine.features.staleness.definitions import defined_in
from memtend_engine.features.staleness.own_code import NOT_CODE, VENDORED, is_code, sets_defaults

_STRETCHES, _COMMITS, _FORMAT = "git-definitions", "git-removals", "4"
_MOST_STRETCHES = 128
_LEAST_LIKENESS = 0.6
_OWN_CODE = (
    *(f":(exclude)*.{extension}" for extension in (*NOT_CODE, "json")),
    *(f":(exclude,glob)**/{folder}/**" for folder in VENDORED),
)
_REMOVED_LINE = re.compile(rb"\n-[^\n]{3,400}+(?![^\n])")

Stretch = tuple[str, str]
"""Two commits of the main line, the older first."""


class Removals(NamedTuple):
    names: dict[str, Any]
    """The last commit to take each name away: its id and time, the file, its likely successors, and how many
    files lost a constant of that name in the commit."""
    is_whole: bool


def read_removals(git: Git, head: Head, log: Log, wanted: Collection[str], cache: str) -> Removals:
    """Both caches are keyed by commit ids, so a new commit costs its own patch and a rewritten history is no danger."""
    found: dict[str, Any] = {}
    try:
        losses, is_whole = _losses(git, _stretches(git, head), cache)
        found = _pinned_down(git, _suspects(losses, log, wanted), cache)
    except GitFailed:
        is_whole = False
    return Removals(found, is_whole)


def _stretches(git: Git, head: Head) -> list[Stretch]:
    """Counted from the first commit, so that they stay the same as history grows. The newest commits stand alone."""
    line = git.ask("rev-list", "--first-parent", "--reverse", head.commit, "--").decode().split()
    length = 1 << (len(line) // _MOST_STRETCHES).bit_length()
    tail = (len(line) - 1) // length * length
    return list(pairwise(line[:tail:length] + line[tail:]))


def _losses(git: Git, stretches: list[Stretch], cache: str) -> tuple[dict[Stretch, list[Any]], bool]:
    """For each stretch, each file's old and new path and the names defined on the lines that it lost."""
    stored = load_cached(cache, _STRETCHES, _FORMAT) or {}
    known = {stretch: stored[key] for stretch in stretches if (key := " ".join(stretch)) in stored}
    missing = git.missing({blob for _, lacking in known.values() for blob in lacking})
    known = {stretch: entry for stretch, entry in known.items() if missing.issuperset(entry[1])}
    if steps := {newer: older for older, newer in stretches if (older, newer) not in known}:
        try:
            for patch in read_patches(git, steps, _OWN_CODE):
                files = [[f.path, f.new_path, names] for f in patch.files if (names := _defined_on_lost_lines(f))]
                known[steps[patch.commit], patch.commit] = [files, patch.lacking]
        finally:
            save_cached(cache, _STRETCHES, _FORMAT, {" ".join(stretch): entry for stretch, entry in known.items()})
    return {s: known[s][0] if s in known else [] for s in stretches}, not any(entry[1] for entry in known.values())


def _defined_on_lost_lines(file: FilePatch) -> str:
    lines = b"".join(_REMOVED_LINE.findall(file.hunks)) if is_code(file.path) else b""
    return " ".join(dict.fromkeys(defined_in(lines))) if lines else ""


def _suspects(
    losses: dict[Stretch, list[Any]], log: Log, wanted: Collection[str]
) -> dict[Stretch, dict[str, list[str]]]:
    """The last stretch to lose each name, and from which files. Tests and examples count only if no other had it."""
    suspects: dict[Stretch, dict[str, list[str]]] = {}
    left = set(wanted)
    for is_main in (True, False):
        for stretch, files in reversed(losses.items()):
            for path, new_path, names in files:
                if (lost := left.intersection(names.split())) and sets_defaults(path) == is_main:
                    places = {*log.trail(path), *log.trail(new_path)} - {"/dev/null"}
                    for name in lost:
                        suspects.setdefault(stretch, {}).setdefault(name, []).extend(places)
            left -= suspects.get(stretch, {}).keys()
    return suspects


def _pinned_down(git: Git, suspects: dict[Stretch, dict[str, list[str]]], cache: str) -> dict[str, Any]:
    stored = load_cached(cache, _COMMITS, _FORMAT) or {}
    kept: dict[str, Any] = {}
    found: dict[str, Any] = {}
    for stretch, lost in suspects.items():
        by_paths: dict[tuple[str, ...], list[str]] = {}
        for name, paths in lost.items():
            by_paths.setdefault(tuple(sorted(set(paths))), []).append(name)
        for places, names in by_paths.items():
            keys = {name: " ".join((*stretch, name, *places)) for name in names}
            if any(key not in stored for key in keys.values()):
                removals = _last_removals(git, stretch, places, names)
                stored |= {key: removals.get(name) for name, key in keys.items()}
            kept |= {key: stored[key] for key in keys.values()}
            found |= {name: stored[key] for name, key in keys.items() if stored[key]}
    if suspects:
        save_cached(cache, _COMMITS, _FORMAT, kept)
    return found


def _last_removals(git: Git, stretch: Stretch, paths: tuple[str, ...], names: list[str]) -> dict[str, Any]:
    literal = [f":(literal){path}" for path in paths]
    listed = git.ask("rev-list", "--date-order", "--no-merges", "..".join(stretch), "--", *literal).decode().split()
    found: dict[str, Any] = {}
    patches = {patch.commit: patch for patch in read_patches(git, dict.fromkeys(listed, ""), literal)}
    for patch in (patches[commit] for commit in listed if commit in patches):
        words = [name.lstrip("-").partition("-")[0].encode() for name in names if name not in found]
        for file in patch.files:
            for name, added in _taken_away(_hunks(file)) if any(word in file.hunks for word in words) else ():
                found.setdefault(name, [patch.commit[:12], patch.time, file.path, added, 0])
        for name in (name for name in names if name in found and patch.commit.startswith(found[name][0])):
            constant = rb"\n-(?:[a-z]+ )*%s = [\d\"']" % re.escape(name.encode())
            found[name][-1] = sum(re.search(constant, file.hunks) is not None for file in patch.files)
    return found


def _hunks(file: FilePatch) -> list[bytes]:
    return [hunk.partition(b"\n")[2] for hunk in file.hunks.split(b"\n@@")]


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
