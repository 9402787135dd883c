"""Which commit took a name's definition away. Only a stretch that lost a wanted name is read commit by commit."""

import os
import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from memtend_engine.code.definitions import defined_in, defined_outside_strings, sets_defaults
from memtend_engine.disk.cache import load_cached, save_cached
from memtend_engine.disk.git.checkout import Checkout
from memtend_engine.disk.git.history import commit_of
from memtend_engine.disk.git.log import blobs_of, parse_raw
from memtend_engine.disk.git.run import DIFF, Git, GitFailed
from memtend_engine.disk.git.stretches import Losses, read_losses
from memtend_engine.memo import lazy_pattern
from memtend_engine.model.repository import Commit
from memtend_engine.text.words import digest

LINES = ("-p", "-U0", "--text", "--diff-algorithm=myers", "--no-indent-heuristic", "--submodule=short")
"""A patch of changed lines, the same whatever git's attributes and settings say."""
_PATCH = (*LINES, "-M", "--diff-filter=MDR", "--no-prefix")
_PATHS = lazy_pattern(rb"\n--- ([^\t\n]+)\t?\n\+\+\+ [^\t\n]+\t?(?=\n)")


class Patch(NamedTuple):
    """`files` holds the hunks of each file under its old path. They start with a line break."""

    commit: Commit
    files: dict[str, bytes]


def read_patches(git: Git, span: str, paths: Collection[str]) -> list[Patch]:
    """What the commits of a range did to these files, the newest first. Merges are left out."""
    commits = git.ask("rev-list", "--date-order", "--no-merges", span, "--", *_literal(paths))
    try:
        return _patches(git, commits, paths)
    except GitFailed:
        listed = parse_raw(git.ask(*DIFF, "--raw", "-z", "--format=%H", "--", *_literal(paths), data=commits))
        if not (missing := git.missing({id for _, changes in listed for c in changes for id in blobs_of(c)})):
            raise
        intact = {commit: [c[1] for c in changes if missing.isdisjoint(blobs_of(c))] for commit, changes in listed}
        return [patch for commit, held in intact.items() for patch in _patches(git, f"{commit}\n".encode(), held)]


def _literal(paths: Collection[str]) -> list[str]:
    return [f":(literal){path}" for path in paths]


def _patches(git: Git, commits: bytes, paths: Collection[str]) -> list[Patch]:
    if not commits or not paths:
        return []
    output = git.ask(*DIFF, *_PATCH, "--format=%x00%H %at", "--", *_literal(paths), data=commits)
    return [_parsed(text) for text in output[1:].split(b"\n\0")]


def _parsed(text: bytes) -> Patch:
    heading, *sections = text.split(b"\ndiff --git ")
    files = {os.fsdecode(names[1]): section[names.end() :] for section in sections if (names := _PATHS.search(section))}
    return Patch(Commit(*commit_of(heading.decode())), files)


_CACHE, _FORMAT = "git-removals", "8"
_LEAST_LIKENESS = 0.6
_MOST_HEIRS = 5

Suspects = dict[str, list[str]]
"""Names, each with the files that may have lost it."""


class Removal(NamedTuple):
    commit: Commit
    path: str
    added: str | list[str]
    """The one name that certainly replaced it, or the names that might have."""


def read_removals(checkout: Checkout, wanted: Collection[str]) -> tuple[dict[str, Removal], bool]:
    """The last removal of each name, and whether all of the history could be read.

    The caches are keyed by commit ids, so a rewritten history is no danger.
    """
    stored = load_cached(checkout.cache, _CACHE, _FORMAT) or {}
    used: dict[str, Any] = {}
    found: dict[str, Removal] = {}
    try:
        losses, is_whole = read_losses(checkout)
        for stretch, lost in _suspects(losses, set(wanted)):
            # A name that was only moved in one stretch is looked for in the next.
            if suspects := {name: _places(checkout, paths) for name, paths in lost.items() if name not in found}:
                key = digest(repr((stretch, checkout.head.depth, sorted(suspects.items()))))
                used[key] = stored[key] if key in stored else _last_removals(checkout, stretch, suspects)
                found |= {name: Removal(Commit(*commit), *rest) for name, (commit, *rest) in used[key].items()}
    except GitFailed:
        found, is_whole = {}, False
    if used.keys() - stored.keys():
        save_cached(checkout.cache, _CACHE, _FORMAT, used)
    return found, is_whole


def _suspects(losses: Losses, wanted: set[str]) -> list[tuple[str, Suspects]]:
    """The stretches that lost a wanted name, the newest first. Losses from tests and examples come after all others."""
    main: dict[str, Suspects] = {}
    others: dict[str, Suspects] = {}
    for stretch, files in reversed(losses.items()):
        for path, names in files.items():
            for name in wanted.intersection(names.split()):
                (main if sets_defaults(path) else others).setdefault(stretch, {}).setdefault(name, []).append(path)
    return [*main.items(), *others.items()]


def _places(checkout: Checkout, paths: list[str]) -> list[str]:
    return sorted({place for path in paths for place in checkout.log.trail(path)})


def _last_removals(checkout: Checkout, stretch: str, suspects: Suspects) -> dict[str, Removal]:
    found: dict[str, Removal] = {}
    for patch in read_patches(checkout.git, stretch, sorted(set().union(*suspects.values()))):
        for path, hunks in patch.files.items():
            names = [name for name, places in suspects.items() if path in places and name not in found]
            if any(name.lstrip("-").partition("-")[0].encode() in hunks for name in names):
                for name, added in _taken_away(hunks):
                    if name in names and name not in found:
                        found[name] = Removal(patch.commit, path, added)
    before = {name: f"{commit.id}^:{path}" for name, (commit, path, _) in found.items() if not sets_defaults(path)}
    tests = {id: defined_outside_strings(raw) for id, raw in checkout.git.blobs(set(before.values()))}
    return {name: removal for name, removal in found.items() if name in tests.get(before.get(name, ""), [name])}


def _taken_away(hunks: bytes) -> Iterator[tuple[str, str | list[str]]]:
    """With no context, a hunk is its removed lines and then its added ones."""
    bodies = (hunk.partition(b"\n")[2] for hunk in hunks.split(b"\n@@"))
    halves = [body.partition(b"\n+") for body in bodies if body.startswith(b"-")]
    old = [(names, removed, added) for removed, _, added in halves if (names := defined_in(removed))]
    every_old = {name for names, _, _ in old for name in names}
    for names, removed, added in old:
        new = defined_in(b"+" + added)
        fresh = [name for name in new if name not in every_old][:_MOST_HEIRS]
        for name in (name for name in names if name not in new):
            yield name, next((heir for heir in fresh if _is_renaming(removed[1:], added, name, heir)), fresh)


def _is_renaming(removed: bytes, added: bytes, old: str, new: str) -> bool:
    """Lines that changed in nothing but a name show a renaming, however unlike the names are. `A = 1` shows none."""
    before, after = removed.split(b"\n-"), added.rstrip(b"\n").split(b"\n+")
    renamed = [line.replace(old.encode(), new.encode()) for line in before]
    return renamed == after and not re.fullmatch(rb"[^(]*= ?\w*;?", removed)


def likely_successor(name: str, added: str | list[str]) -> str | None:
    if isinstance(added, str):
        return added
    from difflib import get_close_matches

    alike = [other for other in added if other.startswith("-") == name.startswith("-")]
    return next(iter(get_close_matches(name, alike, 1, _LEAST_LIKENESS)), None)
