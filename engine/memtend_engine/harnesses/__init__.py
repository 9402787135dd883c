"""One harness to a file. Each defines `HARNESS`."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from memtend_engine.errors import Refusal
from memtend_engine.model.harness import Harness
from memtend_engine.plugins import module_names, public_names

DEFAULT_HARNESS = "claude-code"
# These define no harness, and an audit starts sooner without them.
_NOT_FOR_LOADING = ("headless", "hooks")


@cache
def all_harnesses() -> tuple[Harness, ...]:
    modules = (import_module(f"{__name__}.{name}") for name in module_names(__name__) if name not in _NOT_FOR_LOADING)
    return tuple(module.HARNESS for module in modules if hasattr(module, "HARNESS"))


def harness_named(name: str) -> Harness:
    for harness in all_harnesses():
        if harness.name == name:
            return harness
    raise Refusal(f"There is no harness named “{name}”. There are: {', '.join(h.name for h in all_harnesses())}")


if TYPE_CHECKING:
    from memtend_engine.harnesses.claude_code import project_slugs
    from memtend_engine.harnesses.headless import HEADLESS
    from memtend_engine.harnesses.hooks import HOOK_SETTINGS
else:
    __getattr__ = public_names(__name__)
