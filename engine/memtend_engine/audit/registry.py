"""The rules by name, imported when first asked for."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module

from memtend_engine.errors import Refusal
from memtend_engine.model import Rule
from memtend_engine.plugins import module_names, package_names

KNOWN_SLOW = frozenset(
    """aged conflict duplicate finished-work hook-outdated index-missing-file ledger-missing-artifact ledger-uncommitted
    link-cycle link-to-newer promotable repeats-instructions shrank stale-command stale-path stale-status stale-symbol
    stale-value""".split()
)
"""A quick audit need not even import these. A slow rule that is left out here only makes launch a little slower."""


@cache
def _modules() -> dict[str, str]:
    """Each rule's name, and the module that defines it."""
    packages = [f"memtend_engine.features.{name}.rules" for name in package_names("memtend_engine.features")]
    return {name.replace("_", "-"): f"{package}.{name}" for package in packages for name in module_names(package)}


@cache
def rule_names() -> tuple[str, ...]:
    return tuple(sorted(_modules()))


@cache
def rule_named(name: str) -> Rule:
    require_known([name])
    rule: Rule = import_module(_modules()[name]).RULE
    return rule


def all_rules() -> list[Rule]:
    return [rule_named(name) for name in rule_names()]


def require_known(names: Iterable[str], where: str = "") -> None:
    for name in names:
        if name not in rule_names():
            from difflib import get_close_matches

            near = get_close_matches(name, rule_names(), 1)
            hint = f"Did you mean {near[0]}?" if near else "`memtend rules` lists them."
            raise Refusal(f"{where}There is no rule named “{name}”. {hint}")
