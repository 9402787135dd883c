"""A released import path. The code is in `model.plan_diff`."""

from memtend_engine.model.plan_diff import plan_diff

__all__ = ["plan_diff"]
