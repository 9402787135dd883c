"""One harness to a file. Each defines `HARNESS`."""

from functools import cache

from memtend_engine.model.harness import Harness
from memtend_engine.plugins import modules


@cache
def all_harnesses() -> tuple[Harness, ...]:
    return tuple(module.HARNESS for module in modules(__name__))
