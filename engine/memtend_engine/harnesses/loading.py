"""What loaders share: whole files, cuts, and a harness's own settings."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from memtend_engine.model import Document, is_within
from memtend_engine.model.harness import Start
from memtend_engine.model.load import Loaded
from memtend_engine.text.encoding import json_object
from memtend_engine.text.lines import line_at

_STRING_OR_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|(?:#|//).*|(?<!\S)/\*(?s:.*?)(?:\*/|\Z)""")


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


def below(start: Start, names: Collection[str]) -> Iterator[tuple[Document, str]]:
    """Instructions in subfolders, which load once the agent works there."""
    for path in start.nested:
        folder, _, name = path.rpartition("/")
        is_below = folder != start.folder and is_within(folder, start.folder)
        if name in names and is_below and (document := start.files.read(path)):
            yield document, f"with files in {start.project.short(folder)}/"


def json_settings(start: Start, path: str) -> dict[str, Any]:
    document = start.files.read(path)
    return json_object(document.text) if document else {}


def dig(values: object, *keys: str) -> object:
    for key in keys:
        values = values.get(key) if isinstance(values, dict) else None
    return values


def strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def settings(start: Start, path: str, key: str, value: str) -> list[str]:
    """Each value of a key in a TOML, YAML or JSON5 file, found by pattern so that no parser has to load."""
    document = start.files.read(path)
    if not document or key not in document.text:
        return []
    text = _STRING_OR_COMMENT.sub(lambda match: match[1] or "", document.text)
    return re.findall(rf"""(?<![\w-]){key}["']?\s*[:=]\s*{value}""", text)


def setting(start: Start, path: str, key: str, value: str) -> str | None:
    return next(iter(settings(start, path, key, value)), None)


def number_setting(start: Start, path: str, key: str, default: int) -> int:
    return int((setting(start, path, key, r"(\d[\d_]{0,15})") or str(default)).replace("_", ""))
