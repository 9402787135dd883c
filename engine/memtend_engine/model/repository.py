"""What the working tree and git say about the things that documents name."""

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


class PathFact(NamedTuple):
    """`path` is the one meant, from the project's root. `changes` are the times of its commits."""

    presence: Presence
    path: str = ""
    commit: Commit | None = None
    moved_to: str | None = None
    changes: tuple[int, ...] = ()

    @property
    def exists(self) -> bool:
        return self.presence in (Presence.COMMITTED, Presence.UNCOMMITTED, Presence.PRESENT)


class LostSymbol(NamedTuple):
    commit: Commit
    path: str
    successor: str | None


class Definition(NamedTuple):
    path: str
    line: int
    value: str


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
    written: Mapping[str, Written] = field(default_factory=dict)

    def path_fact(self, folder: str, written: str) -> PathFact:
        return self.paths.get(f"{folder}/{written}") or self.paths.get(written) or _UNKNOWN


_UNKNOWN = PathFact(Presence.UNKNOWN)
