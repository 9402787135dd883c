"""Putting findings away. It is an operation like any other, so it can be undone."""

from memtend_engine.model.dismissals import Dismissal
from memtend_engine.model.edits import Edits


def dismiss(edits: Edits, about_by_id: dict[str, str], days: float | None = None) -> None:
    until = None if days is None else edits.snapshot.now + days * 86_400
    added = [Dismissal(key, about, until) for key, about in about_by_id.items()]
    edits.dismissals = edits.dismissals.changed(added, [])


def bring_back(edits: Edits, ids: list[str]) -> None:
    edits.dismissals = edits.dismissals.changed([], ids)
