"""What we know about one agent program: mostly where it keeps things."""

from typing import NamedTuple

from memtend_engine.model.store import StoreKind


class Harness(NamedTuple):
    """Patterns are relative to a project's root; `*` is one name and `**` any number of folders."""

    name: str
    title: str
    instructions: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    stores: tuple[tuple[str, StoreKind], ...] = ()
