"""What git itself has put in place of a file's text: by a switch of branch, a pull, a reset or a stash."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress

from memtend_engine.disk.git.run import Git, GitFailed
from memtend_engine.features.changes.outside_changes import Step, as_git_left_it
from memtend_engine.model import Project, is_within, relative

_MOST_STEPS = 100
_MOST_STASHES = 20
_REFLOG = ("log", "--walk-reflogs", "--ignore-missing", "--no-color", "--date=unix")


def as_checked_out(project: Project, copies: Mapping[str, bytes], since: float) -> dict[str, bytes | None]:
    """For those of `copies` that git holds and has replaced, what it put there. None stands for no file."""
    real = {path: os.path.realpath(path) for path in copies if project.in_git}
    names = {p: relative(r, project.root) for p, r in real.items() if is_within(r, project.root) and "\n" not in r}
    if not names:
        return {}
    git = Git(project)
    with suppress(GitFailed):
        visited, stashes = _visited(git, since), _stashes(git)
        texts = _texts(git, {*(commit for commit, _ in visited), *stashes}, names.values())
        left = {
            path: as_git_left_it(
                copies[path],
                [Step(texts.get(f"{commit}:{name}"), is_new_work) for commit, is_new_work in visited],
                [texts.get(f"{commit}:{name}") for commit in stashes],
            )
            for path, name in names.items()
        }
        return {path: raw for path, raw in left.items() if raw != copies[path]}
    return {}


def _visited(git: Git, since: float) -> list[tuple[str, bool]]:
    """The commits that HEAD has been at, oldest first, and whether it got there by committing after `since`."""
    visited = []
    for entry in reversed(git.ask(*_REFLOG, f"-{_MOST_STEPS}", "--format=%H %gd %gs", "HEAD", "--").splitlines()):
        commit, selector, action = entry.decode(errors="replace").split(" ", 2)
        time = int(selector.partition("{")[2].rstrip("}"))
        visited.append((commit, time >= int(since) and action.startswith(("commit:", "commit (amend)"))))
    return visited


def _stashes(git: Git) -> list[str]:
    """A stash keeps untracked files in its third parent."""
    entries = git.ask(*_REFLOG, f"-{_MOST_STASHES}", "--format=%H %P", "refs/stash", "--").decode().splitlines()
    return [commit for ids in map(str.split, entries) for commit in (ids[0], *ids[3:])]


def _texts(git: Git, commits: Collection[str], names: Collection[str]) -> dict[str, bytes]:
    """By `commit:name`."""
    asked = [f"{commit}:{name}" for commit in commits for name in names]
    rows = git.ask("cat-file", "--batch-check", "--buffer", data=os.fsencode("".join(f"{a}\n" for a in asked)))
    found = zip(asked, (row.split(" ") for row in os.fsdecode(rows).split("\n")), strict=False)
    ids = {place: row[0] for place, row in found if row[1:2] == ["blob"] and row[-1].isdecimal()}
    blobs = dict(git.blobs(set(ids.values())))
    return {place: blobs[id] for place, id in ids.items() if id in blobs}
