"""The engine behind memtend. `Workspace` is the way in, and docs/api.md lists what is public."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.audit.report import Report
    from memtend_engine.errors import Refusal, StalePlan
    from memtend_engine.findings import Finding
    from memtend_engine.memo import lazy, remembered
    from memtend_engine.model.document import Document
    from memtend_engine.model.snapshot import Snapshot
    from memtend_engine.plans.edits import Edits, Intent
    from memtend_engine.plugins import modules
    from memtend_engine.version import VERSION
    from memtend_engine.workspace import Preview, Workspace
else:
    __getattr__ = public_names(__name__)
