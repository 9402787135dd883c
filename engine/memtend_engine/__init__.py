"""The engine behind memtend. `Workspace` is the way in, and docs/api.md lists what is public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memtend_engine.audit.report import Report
    from memtend_engine.errors import Refusal, StalePlan
    from memtend_engine.model.document import Document
    from memtend_engine.model.edits import Edits, Intent
    from memtend_engine.model.finding import Finding
    from memtend_engine.model.snapshot import Snapshot
    from memtend_engine.workspace import Preview, Workspace

__all__ = [
    "Document",
    "Edits",
    "Finding",
    "Intent",
    "Preview",
    "Refusal",
    "Report",
    "Snapshot",
    "StalePlan",
    "Workspace",
]


def __getattr__(name: str) -> object:
    """Loaded on first use, so that importing one small module stays cheap."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("memtend_engine.workspace"), name)
