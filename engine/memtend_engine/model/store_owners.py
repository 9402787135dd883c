"""Whose each of Claude Code's auto memory stores is."""

from collections.abc import Mapping
from typing import NamedTuple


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
