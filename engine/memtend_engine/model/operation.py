"""The history of applied plans, and what undo and redo would act on."""

from collections.abc import Sequence
from typing import NamedTuple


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
