"""One harness to a file. Each defines `HARNESS`."""

from functools import cache

from memtend_engine.errors import Refusal
from memtend_engine.model.harness import Harness
from memtend_engine.plugins import modules

DEFAULT_HARNESS = "claude-code"


@cache
def all_harnesses() -> tuple[Harness, ...]:
    return tuple(module.HARNESS for module in modules(__name__) if hasattr(module, "HARNESS"))


def harness_named(name: str) -> Harness:
    for harness in all_harnesses():
        if harness.name == name:
            return harness
    raise Refusal(f"There is no harness named “{name}”. There are: {', '.join(h.name for h in all_harnesses())}")
