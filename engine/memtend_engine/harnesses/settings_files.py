"""Reading a harness's own settings. A file that does not parse counts as empty."""

import re
from typing import Any

from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document
from memtend_engine.model.harness import Start
from memtend_engine.text.encoding import json_object

_STRING_OR_COMMENT = lazy_pattern(r"""("[^"\n]*"|'[^'\n]*')|(?:#|//).*|(?<!\S)/\*(?s:.*?)(?:\*/|\Z)""")


def json_settings(start: Start, path: str) -> dict[str, Any]:
    document = start.files.read(path)
    return _json(document) if document else {}


def commented_json_settings(start: Start, path: str) -> dict[str, Any]:
    """JSON that may hold comments, and commas before a closing bracket."""
    document = start.files.read(path)
    return _commented_json(document) if document else {}


def toml_settings(start: Start, path: str) -> dict[str, Any]:
    document = start.files.read(path)
    return _toml(document) if document else {}


@remembered
def _json(document: Document) -> dict[str, Any]:
    return json_object(document.text)


@remembered
def _commented_json(document: Document) -> dict[str, Any]:
    if values := _json(document):
        return values
    from memtend_engine.text.json_edit import NotJson, parse

    try:
        value = parse(document.text).value
    except NotJson:
        return {}
    return value if isinstance(value, dict) else {}


@remembered
def _toml(document: Document) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(document.text)
    except (ValueError, RecursionError):
        return {}


def dig(values: object, *keys: str) -> object:
    for key in keys:
        values = values.get(key) if isinstance(values, dict) else None
    return values


def last_set(layers: list[dict[str, Any]], *keys: str) -> object:
    """The value in the last layer that has one."""
    return next((value for layer in reversed(layers) if (value := dig(layer, *keys)) is not None), None)


def strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def file_names(value: object) -> list[str]:
    """Only plain names, so that a clone's settings cannot lead to a private file."""
    return [
        name for name in map(str.strip, strings(value)) if name.strip(".") and name.isprintable() and "/" not in name
    ]


def settings(start: Start, path: str, key: str, value: str) -> list[str]:
    """Each value of a key in a YAML or JSON5 file, found by pattern so that no parser has to load."""
    document = start.files.read(path)
    if not document or key not in document.text:
        return []
    text = _STRING_OR_COMMENT.sub(lambda match: match[1] or "", document.text)
    return re.findall(rf"""(?<![\w-]){key}["']?\s*[:=]\s*{value}""", text)


def number_setting(start: Start, path: str, key: str, default: int) -> int:
    return int(next(iter(settings(start, path, key, r"(\d[\d_]{0,15})")), str(default)).replace("_", ""))
