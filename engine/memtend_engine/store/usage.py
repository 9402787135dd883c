"""How many sessions have read each memory."""

from collections.abc import Mapping
from typing import NamedTuple

from memtend_engine.model.snapshot import Snapshot


class Usage(NamedTuple):
    sessions: Mapping[str, frozenset[str]]
    """For each document's path, the ids of the sessions that read it."""


def reading_sessions(snapshot: Snapshot, path: str) -> frozenset[str]:
    usage = snapshot.evidence(Usage)
    return usage.sessions.get(path, frozenset()) if usage else frozenset()


def reads(snapshot: Snapshot, path: str) -> int:
    return len(reading_sessions(snapshot, path))
