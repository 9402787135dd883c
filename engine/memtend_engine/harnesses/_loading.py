"""What loaders share: whole files, cuts, and a harness's own settings."""

import json
import re
from typing import Any

from memtend_engine.formats.lines import line_at
from memtend_engine.model.document import Document
from memtend_engine.model.harness import Start
from memtend_engine.model.load import Loaded


def whole(document: Document, when: str | None = None) -> Loaded:
    return Loaded(document, document.text, document.size, when=when, note=document.problem or "")


def head_only(document: Document, room: int) -> Loaded:
    """The first `room` bytes."""
    loaded = whole(document)._replace(limit=room)
    if document.size <= room:
        return loaded
    text = document.raw[:room].decode(errors="ignore").replace("\r\n", "\n")
    first = line_at(text, len(text))
    return loaded._replace(text=text, lost=document.size - room, cut=(first, max(first, len(document.lines))))


def scope_of(document: Document, key: str) -> str | None:
    """The condition that a header's globs set, if any."""
    globs = [glob for glob in document.header.get_list(key) if glob.strip()]
    return None if not globs or {"**", "**/*"} & set(globs) else f"with files like {', '.join(globs)}"


def json_settings(start: Start, path: str) -> dict[str, Any]:
    document = start.files.read(path)
    try:
        values = json.loads(document.text) if document else {}
    except (ValueError, RecursionError):
        return {}
    return values if isinstance(values, dict) else {}


def dig(values: object, *keys: str) -> object:
    for key in keys:
        values = values.get(key) if isinstance(values, dict) else None
    return values


def strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def setting(start: Start, path: str, key: str, value: str) -> str | None:
    """One key of a TOML, YAML or JSON5 file, found by pattern so that no parser has to load."""
    document = start.files.read(path)
    pattern = rf"""(?m)^(?:[^#/\n]{{0,500}}[\s{{,.])?["']?{key}["']?\s*[:=]\s*{value}"""
    match = re.search(pattern, document.text) if document and key in document.text else None
    return match[1] if match else None


def number_setting(start: Start, path: str, key: str, default: int) -> int:
    return int((setting(start, path, key, r"(\d[\d_]{0,15})") or str(default)).replace("_", ""))
