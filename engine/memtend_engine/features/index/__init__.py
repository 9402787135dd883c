"""The index: its size, its order, and whether it reaches every memory."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.features.index.fit import Fitting, Step
else:
    __getattr__ = public_names(__name__)
