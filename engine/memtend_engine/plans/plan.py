"""A change described in full before anything is written, and the history of those that were."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.model import Document, Snapshot
from memtend_engine.model.dismissals import Dismissals


class Change(NamedTuple):
    """None for `before` creates the file, and for `after` deletes it."""

    path: str
    before: bytes | None
    after: bytes | None
    mtime: float | None = None
    """The time to leave on the file, so that a mechanical change does not make it look younger."""
    moved_from: str | None = None
    link: str | None = None
    """Set when the path is a symlink that is itself created or removed."""
    mode: int | None = None

    @property
    def repoints(self) -> bool:
        """Whether a symlink gets a new target. `before` and `after` are then the two targets, as written."""
        return bool(self.link) and self.before is not None and self.after is not None

    @property
    def is_folder_link(self) -> bool:
        """Whether a symlink to a folder is made or removed. A folder has no bytes, so its target stands for them."""
        return bool(self.link) and {self.before, self.after} == {None, os.fsencode(self.link or "")}


@dataclass(frozen=True, eq=False)
class Plan:
    title: str
    changes: tuple[Change, ...]
    notes: tuple[str, ...] = ()
    """What the user should know before applying."""
    outcome: Mapping[str, Document | None] = field(default_factory=dict)
    opens: tuple[str, ...] = ()
    """Files or folders outside the project that the user named for this operation."""
    known_secrets: frozenset[str] = frozenset()
    """Passwords that its files repeat without a label, and that its diff must mask."""

    def applied_to(self, snapshot: Snapshot) -> Snapshot:
        path = snapshot.dismissals.path
        written = next((change.after for change in self.changes if change.path == path), None)
        dismissals = snapshot.dismissals if written is None else Dismissals(path, written)
        return replace(snapshot.with_documents(self.outcome), dismissals=dismissals)


class Guard(StrEnum):
    OUTSIDE = "outside"
    FRAMEWORK = "framework"
    FORBIDDEN = "forbidden"  # no consent lifts this one


class Objection(NamedTuple):
    guard: Guard
    path: str
    message: str


class Guarded(Refusal):
    """A guard stands in the plan's way."""

    def __init__(self, objections: list[Objection]) -> None:
        super().__init__("\n".join(objection.message for objection in objections))
        self.objections = objections


class Operation(NamedTuple):
    """Undo and redo add to the history; `undoes` and `redoes` name the operation that they invert."""

    id: int
    title: str
    time: float
    paths: tuple[str, ...]
    undoes: int | None = None
    redoes: int | None = None


def stacks(history: Sequence[Operation]) -> tuple[list[Operation], list[Operation]]:
    """The operations in force and the undos that can be taken back, each with the latest last."""
    in_force: list[Operation] = []
    undos: list[Operation] = []
    for operation in history:
        if operation.undoes is not None:
            in_force = [other for other in in_force if other.id != operation.undoes]
            undos.append(operation)
        else:
            undos = [other for other in undos if operation.redoes not in (None, other.id)]
            in_force.append(operation)
    return in_force, undos
