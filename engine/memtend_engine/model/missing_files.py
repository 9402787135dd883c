"""What the rest of the project, and git, know of the files that dead links name. Paths are absolute."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from memtend_engine.model.repository import Commit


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
