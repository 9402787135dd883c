"""What git shows to have been finished."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from memtend_engine.model.repository import Commit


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
    """For each ticket or sprint, the last commit whose subject names it."""
    added: Mapping[str, Landing] = field(default_factory=dict)
    """For each file or symbol that a document says is not built, the commit that brought it."""
    changes: Mapping[str, tuple[Landing, ...]] = field(default_factory=dict)
    """For each file that a document says lacks something or has a defect, its latest commits."""
    first_said: Mapping[tuple[str, str], int] = field(default_factory=dict)
    """By a document's path and one of its sentences about open work, when that was first committed."""
