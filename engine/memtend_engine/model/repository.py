"""What the working tree and git say about the things that documents name, and about finished work."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import NamedTuple


class Commit(NamedTuple):
    id: str
    time: int

    def __str__(self) -> str:
        return f"{self.id[:7]} ({date.fromtimestamp(self.time)})"


class Presence(StrEnum):
    COMMITTED = "committed"
    UNCOMMITTED = "uncommitted"  # on disk, but in no commit
    PRESENT = "present"  # on disk, and git cannot say more
    GONE = "gone"  # git shows that it moved or went
    MISSING = "missing"  # not in a folder that exists, and git shows no removal
    IGNORED = "ignored"  # absent, as an ignored file may well be
    UNKNOWN = "unknown"


class Fate(StrEnum):
    """Each reads on from the path's name. Only MOVED proves that the new place can stand for the old."""

    DELETED = "was deleted"
    EMPTIED = "was emptied"
    MOVED = "moved to"
    LIKELY_MOVED = "probably moved to"
    JOINED = "was emptied into"
    PACKAGE = "became the folder"


class PathFact(NamedTuple):
    """`path` is the one meant, from the project's root. `changes` are the times of its commits."""

    presence: Presence
    path: str = ""
    commit: Commit | None = None
    moved_to: str | None = None
    changes: tuple[int, ...] = ()
    fate: Fate = Fate.DELETED
    """For a path that is gone. `moved_to` is where to look now, unless it was deleted.

    A missing path has `moved_to` if a file beside it differs only in its ending.
    """
    first_move: tuple[Commit, str] | None = None
    """The commit that took it from `path` and where to, if more has happened to it since."""
    lost_folder: str = ""
    """The highest folder above a deleted file that is gone too."""
    named_by: str = ""
    """A program that still has a deleted data file's name in a string."""

    @property
    def exists(self) -> bool:
        return self.presence in (Presence.COMMITTED, Presence.UNCOMMITTED, Presence.PRESENT)

    @property
    def left_in(self) -> Commit | None:
        """The commit since which `path` has been wrong."""
        return self.first_move[0] if self.first_move else self.commit

    @property
    def story(self) -> str:
        """What became of a path that is gone, to follow its name."""
        return f"{self.fate} {self.moved_to}{'/' * (self.fate is Fate.PACKAGE)}" if self.moved_to else self.fate


class LostSymbol(NamedTuple):
    commit: Commit
    path: str
    successor: str | None
    went_with_file: bool = False


class NewManager(NamedTuple):
    """`commit` deleted the old package manager's lock file. `install` is the new one's command."""

    commit: Commit
    old_lock: str
    install: str
    lock: str


class LostTask(NamedTuple):
    """`successor` runs the same thing. `is_program` if an installed program may answer to the name."""

    commit: Commit
    path: str
    successor: str | None
    is_program: bool
    now_in: tuple[str, str] | None = None
    """Another runner's family and manifest that have a task of this name."""


class Definition(NamedTuple):
    path: str
    line: int
    value: str


class MovedPin(NamedTuple):
    """`commit` took a version out of the file at `path`, and `pins` are the tool's versions today."""

    commit: Commit
    path: str
    pins: tuple[Definition, ...]


class Written(NamedTuple):
    """When a commit last changed what `raw` says, and whether that was an edit rather than its creation."""

    time: int
    is_edit: bool
    raw: bytes


@dataclass(frozen=True, eq=False)
class Repository:
    limits: tuple[str, ...] = ()
    """Why less is claimed than a full history would allow."""
    paths: Mapping[str, PathFact] = field(default_factory=dict)
    """By the path as written, or by its absolute form where it is relative to the document."""
    symbols: frozenset[str] = frozenset()
    lost: Mapping[str, LostSymbol] = field(default_factory=dict)
    values: Mapping[str, tuple[Definition, ...]] = field(default_factory=dict)
    tasks: Mapping[tuple[str, str], LostTask] = field(default_factory=dict)
    """By runner and name."""
    pins: Mapping[tuple[str, str], MovedPin] = field(default_factory=dict)
    """By tool and the version that a document gives for it."""
    written: Mapping[str, Written] = field(default_factory=dict)
    managers: Mapping[str, NewManager] = field(default_factory=dict)
    """By the package manager that the project has given up."""
    reports: frozenset[tuple[str, str, str]] = frozenset()
    """A document's path, a name, and a sentence about it that was written by the commit that took the thing away."""

    def path_fact(self, folder: str, written: str) -> PathFact:
        return self.paths.get(f"{folder}/{written}") or self.paths.get(written) or _UNKNOWN


_UNKNOWN = PathFact(Presence.UNKNOWN)


class Landing(NamedTuple):
    commit: Commit
    subject: str

    def __str__(self) -> str:
        return f"Commit {self.commit} says “{self.subject}”."


@dataclass(frozen=True, eq=False)
class Milestones:
    last_commit: int = 0
    commit_ids: frozenset[str] = frozenset()
    """Their first seven characters."""
    merged: Mapping[str, Landing] = field(default_factory=dict)
    """Pull requests as `#12`, and branches by name."""
    closed: Mapping[str, Landing] = field(default_factory=dict)
    """The tickets that a commit says it closes."""
    named: Mapping[str, Landing] = field(default_factory=dict)
    """For each ticket, the last commit whose subject names it."""
    added: Mapping[str, Landing] = field(default_factory=dict)
    """For each file that a document says is not built, the commit that brought it."""
    first_said: Mapping[tuple[str, str], int] = field(default_factory=dict)
    """By a document's path and one of its sentences about open work, when that was first committed."""
