"""The cost of auditing real repositories, with their code and history. Each is measured in a scratch copy."""

import json
import shutil
import sys
import time
from typing import NamedTuple

from audits import AUDIT, ctxlint, run
from site_under_test import Home

_SOURCE = (".py", ".ts", ".js", ".go", ".rs", ".rb", ".cs", ".jl", ".swift", ".sh")
_FILES_COMMITTED = 3
_LONG = 6  # seconds
_SETTLED = 2.1  # seconds; memtend reads a younger file again on every run


class Timings(NamedTuple):
    """CPU seconds."""

    memories: int
    cold: float
    unchanged: float
    committed: float
    ctxlint: float


class Copy(Home):
    """Copied and not cloned, since a repository that lacks some large files cannot be checked out again."""

    def __init__(self, home, origin):
        super().__init__(home)
        shutil.copytree(origin, self.repo, symlinks=True, dirs_exist_ok=True)
        time.sleep(_SETTLED)

    def commit_a_few_files(self):
        """The source files that were changed most recently, as the next day's work would touch."""
        recent = self.git("log", "-200", "--no-renames", "--format=", "--name-only", "-z").split("\0")
        paths = (self.repo / name for name in dict.fromkeys(recent) if name.endswith(_SOURCE))
        for path in [path for path in paths if path.is_file() and not path.is_symlink()][:_FILES_COMMITTED]:
            path.write_bytes(path.read_bytes() + b"\n")
            self.git("update-index", "--add", "--", path.relative_to(self.repo))
        tree = self.git("write-tree", "--missing-ok").strip()
        self.git("update-ref", "HEAD", self.git("commit-tree", "-p", "HEAD", "-m", "Touch a few files", tree).strip())


def repositories_in(folders):
    """Each folder is a repository, or holds some."""
    found = []
    for folder in folders:
        inside = [folder] if (folder / ".git").exists() else sorted(git.parent for git in folder.glob("*/.git"))
        found += inside or sys.exit(f"{folder} is not a git repository, and holds none")
    return [path.resolve() for path in found]


def _least(copy, command, runs):
    """From cold. A command that takes long is steady enough after one run."""
    times = []
    while len(times) < runs and sum(times) < _LONG:
        copy.forget_caches()
        times.append(run(copy, command)[0].seconds)
    return min(times)


def _ours(copy, origin):
    """The report, and the times of a cold audit, an unchanged one and one after a commit."""
    copy.forget_caches()
    (cold, first), (unchanged, second) = run(copy, AUDIT), run(copy, AUDIT)
    if first != second:
        sys.exit(f"The warm audit of {origin} differs from the cold one")
    copy.commit_a_few_files()
    return first, (cold.seconds, unchanged.seconds, run(copy, AUDIT)[0].seconds)


def measure_repository(origin, home, peers, runs):
    """The least of `runs` for each."""
    copy = Copy(home, origin)
    theirs = _least(copy, [*ctxlint(peers), ".", "--format", "json"], runs)
    reports, times = zip(*(_ours(copy, origin) for _ in range(runs)), strict=True)
    shutil.rmtree(home)
    memories = sum(store["memories"] for store in json.loads(reports[0])["stores"])
    return Timings(memories, *map(min, zip(*times, strict=True)), theirs)
