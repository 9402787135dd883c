"""Every file's commits, moves and deletion, from one pass over the log."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from memtend_engine.code.definitions import is_vendored
from memtend_engine.code.manifests import families_of
from memtend_engine.disk.git.history import History, Learnt, Span, commit_of
from memtend_engine.disk.git.run import Git, GitFailed
from memtend_engine.model.repository import Commit

_CACHE, _FORMAT = "git-log", 7
MOST_RECHECKED = 50
_RAW = ("--raw", "--no-abbrev", "-z", f"-O{os.devnull}", "--ignore-submodules=none", "--format=%H %at")
_EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
_KEPT_PER_FILE = 30
_KEPT_PER_INDEX = 2_000
_COMMON = ("", *"__init__ config index lib main memory mod package page readme route skill types utils".split())

LoggedChange = tuple[str, str, str]
"""Git's raw summary, the path before and the path after."""
LoggedCommit = tuple[str, list[LoggedChange]]


@dataclass
class Log:
    """Commits are numbered from the oldest."""

    lacking: list[str] = field(default_factory=list)
    """Some of the blobs that were needed and missing. If one turns up, the log is read again."""
    commits: list[Any] = field(default_factory=list)
    touched: dict[str, list[int]] = field(default_factory=dict)
    removed: dict[str, Any] = field(default_factory=dict)
    """The commit that last took a path away, and where to."""
    versions: dict[str, list[Any]] = field(default_factory=dict)
    """The commit and blob of each version of a Markdown file, across its moves."""
    older: dict[str, list[str]] = field(default_factory=dict)
    """For an index, the blobs of the versions before those, which show the entries that it once had."""
    guessed: dict[str, bool] = field(default_factory=dict)
    """The paths in `removed` whose move is told from the name alone, or from an empty file."""
    born: dict[str, int] = field(default_factory=dict)
    """The commit that first put a file under each folder."""
    manifests: dict[str, list[Any]] = field(default_factory=dict)
    """For each file of tasks or pins, the commit and the blobs before and after each edit. A deletion has no after."""

    def commit(self, number: int) -> Commit:
        return Commit(*self.commits[number])

    def trail(self, path: str) -> list[str]:
        """A path, and each place that its file has moved to since."""
        places = [path]
        while (target := self.removed.get(places[-1], (0, None))[1]) and target not in places:
            places.append(target)
        return places

    def followed(self, path: str) -> tuple[int, str | None]:
        """The last commit in a removed path's chain of moves, and where the chain ends; None for a deletion."""
        seen = {path}
        number, target = self.removed[path]
        while target in self.removed and target not in seen:
            seen.add(target)
            number, target = self.removed[target]
        return number, target

    def extend(self, commits: list[LoggedCommit]) -> None:
        for heading, changes in reversed(commits):
            self.commits.append(commit_of(heading))
            for change in _with_rewrites_paired(changes):
                self._record(len(self.commits) - 1, *change)

    def _record(self, number: int, summary: str, old: str, new: str) -> None:
        if summary[-1] != "A" and families_of(old) and not is_vendored(old):
            before, after, *_ = *blobs_of((summary, old, new)), "", ""
            if before and before != after:
                self.manifests.setdefault(old, []).append([number, before, after])
        folder = new
        while summary[-1] not in "MD" and (folder := folder.rpartition("/")[0]) and folder not in self.born:
            self.born[folder] = number
        if summary[-1] == "D" or old != new:
            self.guessed.pop(old, None)
            if old != new and (summary[-1] == "A" or _EMPTY_BLOB in summary):
                self.guessed[old] = True
            self.removed[old] = [number, new if old != new else None]
            earlier = self.versions.pop(old, [])
            older = self.older.pop(old, None)
            self.touched.pop(old, None)
            if old == new:
                return
            self.versions[new] = earlier
            if older:
                self.older[new] = older
        if old != new or summary[-1] == "A":
            self.removed.pop(new, None)
        touched = self.touched.setdefault(new, [])
        touched.append(number)
        del touched[:-_KEPT_PER_FILE]
        if new.endswith((".md", ".mdc")):
            versions = self.versions.setdefault(new, [])
            versions.append([number, summary.split(" ")[3]])
            if len(versions) > _KEPT_PER_FILE and new.rpartition("/")[2].lower() == "memory.md":
                self.older[new] = [*self.older.get(new, ()), versions[0][1]][-_KEPT_PER_INDEX:]
            del versions[:-_KEPT_PER_FILE]


def parse_raw(output: bytes) -> list[LoggedCommit]:
    """Each heading of git's `--raw -z` output, with the changes under it."""
    commits: list[LoggedCommit] = []
    fields = iter(os.fsdecode(output).split("\0"))
    for item in fields:
        if item.startswith(("\n:", ":")):
            path = next(fields)
            commits[-1][1].append((item, path, next(fields) if item[-4:-3] == "R" else path))
        elif item.strip():
            commits.append((item.strip(), []))
    return commits


def blobs_of(change: LoggedChange) -> list[str]:
    """The file's content before and after. A submodule has none here."""
    old_mode, new_mode, old, new, _ = change[0].lstrip("\n:").split(" ")
    return [id for mode, id in ((old_mode, old), (new_mode, new)) if mode not in ("000000", "160000")]


def _with_rewrites_paired(changes: list[LoggedChange]) -> list[LoggedChange]:
    """A file that was rewritten as it moved is known by its name, if no other in the commit has that name."""
    if not any(change[0][-1] == "D" for change in changes):
        return changes
    by_name: dict[str, list[LoggedChange]] = {}
    for change in changes:
        if change[0][-1] in "AD":
            by_name.setdefault(change[1].rpartition("/")[2], []).append(change)
    origins = {}
    for name, alike in by_name.items():
        if len(alike) == 2 and alike[0][0][-1] != alike[1][0][-1] and name.partition(".")[0].lower() not in _COMMON:
            added, deleted = sorted(alike, key=lambda change: change[0][-1])
            origins[added[1]] = deleted[1]
    moved = set(origins.values())
    return [(summary, origins.get(old, old), new) for summary, old, new in changes if old not in moved]


def read_log(history: History) -> Log:
    git = history.git

    def extend(learnt: Learnt, span: Span) -> Learnt:
        log = Log(**learnt)
        try:
            log.extend(parse_raw(span.log(git, *_RAW, "-M")))
        except GitFailed:
            log.extend(_around_missing_blobs(git, span, log))
        return vars(log)

    return Log(**history.learn(_CACHE, _FORMAT, extend, lambda learnt: not git.sizes(learnt["lacking"])))


def _around_missing_blobs(git: Git, span: Span, log: Log) -> list[LoggedCommit]:
    """Files that moved unchanged are matched without their contents. Each intact commit is then read in full."""
    commits = dict(parse_raw(span.log(git, *_RAW, "-M100%")))
    needs = {
        heading: {blob for change in changes if change[0][-1] in "AD" for blob in blobs_of(change)}
        for heading, changes in commits.items()
        if {"A", "D"} <= {change[0][-1] for change in changes}
    }
    missing = git.missing(set().union(*needs.values()))
    log.lacking = [*log.lacking, *sorted(missing)][:MOST_RECHECKED]
    if intact := [heading.split()[0] for heading, blobs in needs.items() if not blobs & missing]:
        with suppress(GitFailed):
            commits.update(parse_raw(Span.of(intact).log(git, *_RAW, "-M")))
    return list(commits.items())
