"""Evidence from outside the files: which sessions read or confirmed a memory, and whose each store is."""

from collections.abc import Mapping
from typing import NamedTuple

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
