"""A released import path. The code is in `model.edits`."""

from memtend_engine.model.edits import Edits, Intent

__all__ = ["Edits", "Intent"]
