"""The index: its size, its order, and whether it reaches every memory."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.features.index.fit import Fitting, Step
    from memtend_engine.features.index.load_order import LoadGroup, grouped_by_loading
else:
    __getattr__ = public_names(__name__)
