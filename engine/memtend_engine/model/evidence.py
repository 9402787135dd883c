"""Evidence from outside the files: sessions, reviews, symlinks, the owners of stores, and the files that links miss."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from memtend_engine.model.repository import Commit
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.text.words import digest, fold


class Confirmations(NamedTuple):
    sessions: Mapping[str, Mapping[str, str]]
    """By `confirmation_key`: each session's id, and the day of its first confirmation."""


def confirmation_key(short_path: str, pattern: str = "") -> str:
    """A pattern is known by its words, so it keeps its count when lines shift, and loses it when reworded."""
    return digest(f"{short_path}#{fold(pattern)}")


class PasswordsInTests(NamedTuple):
    holders: Mapping[str, str]
    """By a password that a document gives, a tracked test file that has it too, from the project's root."""


class Owners(NamedTuple):
    """The project folders that map to one store: those that exist, and those that once did."""

    living: tuple[str, ...]
    gone: tuple[str, ...]
    is_named: bool = False
    """The store's folder has a chosen name, which no project's path gives."""

    @property
    def is_orphaned(self) -> bool:
        return not self.living and not self.is_named

    @property
    def project(self) -> str | None:
        return next(iter(self.living or self.gone), None)


class StoreOwners(NamedTuple):
    by_store: Mapping[str, Owners]
    """A snapshot's own stores, and stranded ones of a project with the same name."""


class Usage(NamedTuple):
    sessions: Mapping[str, frozenset[str]]
    """For each document's path, the ids of the sessions that read it."""


def reading_sessions(snapshot: Snapshot, path: str) -> frozenset[str]:
    usage = snapshot.evidence(Usage)
    return usage.sessions.get(path, frozenset()) if usage else frozenset()


def reads(snapshot: Snapshot, path: str) -> int:
    return len(reading_sessions(snapshot, path))


class Reviewed(NamedTuple):
    """When the last review was, and the findings that stood then."""

    time: float
    finding_ids: frozenset[str]
    is_first_visit: bool = False
    """Nobody has reviewed anything yet, and the first visit stands in for it."""


class Symlinks(NamedTuple):
    targets: Mapping[str, str]
    """What each one holds, as written, by its own path."""
    skill_folders: Mapping[str, str]
    """Where each folder of skills that is a symlink, or lies behind one, really is."""


class Removal(NamedTuple):
    """`commit` is None while the deletion is not committed. `moved_to` exists."""

    path: str
    commit: Commit | None
    moved_to: str | None = None


@dataclass(frozen=True, eq=False)
class MissingFiles:
    namesakes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By a missing file's name in lower case, the project's files that have that name."""
    removed: Mapping[str, Removal] = field(default_factory=dict)
    """By the path that a link names, and for a `[[link]]` by its folded name."""
    ignored: frozenset[str] = frozenset()
    """Missing, as a file that git ignores is from many a healthy checkout."""
    once_listed: frozenset[str] = frozenset()
    """Memories outside the index that an earlier version of it named."""
