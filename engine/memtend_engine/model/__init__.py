"""The immutable values that pass between the layers. Those that every layer uses can be imported from here."""

from memtend_engine.model.document import EVERY_ROLE, KNOWLEDGE, TYPES, Document, Role
from memtend_engine.model.edits import Edits, Intent
from memtend_engine.model.finding import Finding, Place, Rule, Severity, each_document
from memtend_engine.model.paths import is_within, joined, path_from, relative
from memtend_engine.model.plan import Change, Operation, Plan
from memtend_engine.model.project import Project
from memtend_engine.model.settings import Settings
from memtend_engine.model.snapshot import Progress, Snapshot
from memtend_engine.model.store import INDEX_NAME, Store, StoreKind

__all__ = [
    "EVERY_ROLE",
    "INDEX_NAME",
    "KNOWLEDGE",
    "TYPES",
    "Change",
    "Document",
    "Edits",
    "Finding",
    "Intent",
    "Operation",
    "Place",
    "Plan",
    "Progress",
    "Project",
    "Role",
    "Rule",
    "Settings",
    "Severity",
    "Snapshot",
    "Store",
    "StoreKind",
    "each_document",
    "is_within",
    "joined",
    "path_from",
    "relative",
]
