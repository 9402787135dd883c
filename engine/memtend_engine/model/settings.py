"""The optional `.memtend.toml`, checked whole before anything relies on it."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from memtend_engine.errors import Refusal, require_version

SETTINGS_NAME = ".memtend.toml"
FORMAT_VERSION = 1
LIMITS = (
    "instructions.tokens",
    "claude-code.index-lines",
    "claude-code.index-characters",
    "claude-code.file-bytes",
    "claude-code.import-hops",
    "codex.bytes",
    "codex.summary-bytes",
    "gemini.import-hops",
    "qwen.import-hops",
    "openclaw.file-characters",
    "openclaw.user-characters",
    "openclaw.total-characters",
    "hermes.memory-characters",
    "hermes.user-characters",
    "hermes.file-characters",
)
ROUTES = ("world", "decision", "belief", "tool", "preference", "rule", "workflow", "schedule", "project-instruction")


@dataclass(frozen=True)
class Settings:
    strict: bool = False
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    stores: tuple[str, ...] = ()
    aged_days: int = 30
    audit_days: int = 30
    limits: Mapping[str, int] = field(default_factory=dict)
    routes: Mapping[str, str] = field(default_factory=dict)
    ownership: Mapping[str, str] = field(default_factory=dict)


def _is_count(value: object) -> bool:
    return type(value) is int and value > 0


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_owner(value: object) -> bool:
    return isinstance(value, str) and value.lower() in ("l1", "l2", "l3", "l4", "framework", "project")


def _is_inside(value: object) -> bool:
    """A cloned project's settings must not widen where we write."""
    if not isinstance(value, str) or not value or "\0" in value:
        return False
    return not value.startswith(("/", "~")) and os.path.normpath(value).split("/")[0] != ".."


def _list_of(check: Callable[[object], bool]) -> Callable[[object], bool]:
    return lambda value: isinstance(value, list) and all(map(check, value))


def _table_of(check: Callable[[object], bool]) -> Callable[[object], bool]:
    return lambda value: isinstance(value, dict) and all(map(check, value.values()))


_EXPECTED: dict[str, tuple[Callable[[object], bool], str]] = {
    "strict": (lambda value: isinstance(value, bool), "true or false"),
    "ignore": (_list_of(_is_text), "a list of rule names"),
    "exclude": (_list_of(_is_text), "a list of path patterns"),
    "stores": (_list_of(_is_inside), "a list of folders inside the project"),
    "aged_days": (_is_count, "a number of days above 0"),
    "audit_days": (_is_count, "a number of days above 0"),
    "limits": (_table_of(_is_count), "a table of whole numbers above 0"),
    "routes": (_table_of(_is_inside), "a table of paths inside the project, never outside it"),
    "ownership": (_table_of(_is_owner), "a table of headings, each L1 to L4, framework or project"),
}


def parse_settings(text: str, source: str) -> Settings:
    import tomllib

    try:
        values: dict[str, Any] = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Refusal(f"{source} is not valid TOML: {error}") from None
    version = values.pop("version", FORMAT_VERSION)
    if version != FORMAT_VERSION and not _is_count(version):
        raise Refusal(f"{source}: `version` must be the number {FORMAT_VERSION}, without quotes")
    require_version(version, FORMAT_VERSION, source)
    if isinstance(values.get("limits"), dict):
        values["limits"] = _dotted(values["limits"])
    for key, value in values.items():
        if key not in _EXPECTED:
            raise Refusal(f"{source}: there is no setting `{key}`. There are: {', '.join(_EXPECTED)}")
        check, expected = _EXPECTED[key]
        if not check(value):
            raise Refusal(f"{source}: `{key}` must be {expected}")
    lists: dict[str, Any] = {key: tuple(value) for key, value in values.items() if isinstance(value, list)}
    return Settings(**{**values, **lists})


def _dotted(limits: dict[str, Any]) -> dict[str, Any]:
    """`[limits.codex] bytes = 1` and `"codex.bytes" = 1` mean the same."""
    flat = {}
    for key, value in limits.items():
        flat.update({f"{key}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {key: value})
    return flat
