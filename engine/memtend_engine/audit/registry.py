"""The rules by name, imported when first asked for."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module

from memtend_engine.errors import Refusal
from memtend_engine.findings import NO_TAGS, Finding, Rule, Tag
from memtend_engine.plugins import module_names, package_names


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
    return rule._replace(tags=rule.tags | shared_tags(name))


def shared_tags(name: str) -> Tag:
    """The `TAGS` of the rule's folder, which all its rules have. They are known without importing the rule."""
    require_known([name])
    return getattr(import_module(_modules()[name].rpartition(".")[0]), "TAGS", NO_TAGS)


def has_tag(finding: Finding, tag: Tag) -> bool:
    return finding.rule in _modules() and tag in rule_named(finding.rule).tags


def tagged(tag: Tag) -> list[str]:
    return [rule.name for rule in all_rules() if tag in rule.tags]


def all_rules() -> list[Rule]:
    return [rule_named(name) for name in rule_names()]


def require_known(names: Iterable[str], where: str = "") -> None:
    for name in names:
        if name not in rule_names():
            from difflib import get_close_matches

            near = get_close_matches(name, rule_names(), 1)
            hint = f"Did you mean {near[0]}?" if near else "`memtend rules` lists them."
            raise Refusal(f"{where}There is no rule named “{name}”. {hint}")
