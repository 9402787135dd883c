"""A store: the files that one agent or harness keeps together, in one format."""

import os
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.model.project import joined

INDEX_NAME = "MEMORY.md"


class StoreKind(StrEnum):
    FACTS = "facts"  # one fact per file, under an index
    AGENT = "agent"  # one MEMORY.md of patterns
    WIKI = "wiki"
    NOTES = "notes"  # free-form memory: OpenClaw, Hermes, Cline, Serena
    INSTRUCTIONS = "instructions"


class Store(NamedTuple):
    path: str
    kind: StoreKind
    label: str
    harness: str | None = None
    read_only: bool = False
    is_subagent: bool = False
    """A store of facts that only one of Claude Code's subagents loads."""
    is_uncut: bool = False
    """No limit applies to its index, which is imported whole or never loads by itself."""

    @property
    def name(self) -> str:
        return os.path.basename(self.path)

    @property
    def agent(self) -> str | None:
        """The one agent that reads this store, if it is not for all of them."""
        return self.name if self.is_subagent or self.kind is StoreKind.AGENT else None

    @property
    def index_path(self) -> str:
        """Where a store of facts has its index, or would have it."""
        return joined(self.path, INDEX_NAME)

    @property
    def is_inherited(self) -> bool:
        """Instructions from above the project, such as the user's own: compared with, but not audited or written."""
        return self.kind is StoreKind.INSTRUCTIONS and self.read_only
