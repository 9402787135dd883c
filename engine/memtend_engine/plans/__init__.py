"""A change, from the intent to the bytes and their diff."""

from typing import TYPE_CHECKING

from memtend_engine.plans.edits import Edits, Intent
from memtend_engine.plans.plan import Change, Operation, Plan
from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.plans.plan import Guard, Guarded, Objection, stacks
    from memtend_engine.plans.preview import DiffLine, FileDiff, file_diff, text_hunks, visible_diffs
else:
    __getattr__ = public_names(__name__)
