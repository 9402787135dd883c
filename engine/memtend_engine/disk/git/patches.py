"""Reading git's patches, while stepping around files whose old contents this clone lacks."""

import os
from collections.abc import Collection
from typing import NamedTuple

from memtend_engine.disk.git.history import commit_of
from memtend_engine.disk.git.log import blobs_of, parse_raw
from memtend_engine.disk.git.run import DIFF, Git, GitFailed
from memtend_engine.memo import lazy_pattern
from memtend_engine.model.repository import Commit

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
