"""A released import path. The code is in `model.finding`."""

from memtend_engine.model.finding import Finding, Place, Severity

__all__ = ["Finding", "Place", "Severity"]
