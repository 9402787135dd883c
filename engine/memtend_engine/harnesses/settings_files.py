"""A harness's own settings: reading them, and editing JSON that may hold comments while all its other bytes stay.

When it is only read, a file that does not parse counts as empty.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document
from memtend_engine.model.harness import Start
from memtend_engine.text.encoding import json_object

_GAP = lazy_pattern(r"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_SCALAR = json.JSONDecoder()


class NotJson(ValueError):
    """The message says where the text stops being JSON."""


class Node(NamedTuple):
    """`start` is where its key begins, if it has one. `comma` is the place of the comma that follows it."""

    key: str | None
    start: int
    end: int
    value: Any
    children: tuple["Node", ...] = ()
    comma: int | None = None

    def member(self, key: str) -> "Node | None":
        """The last of that name, which is the one that a JSON reader keeps."""
        return next((child for child in reversed(self.children) if child.key == key), None)


def parse(text: str) -> Node:
    try:
        node = _node(text, _past_gap(text, 0))
    except RecursionError:
        raise NotJson("it is nested too deeply") from None
    if (at := _past_gap(text, node.end)) < len(text):
        raise _fault(text, at, "the end of the file")
    return node


def _past_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _fault(text: str, at: int, expected: str) -> NotJson:
    return NotJson(f"{expected} was expected on line {text.count(chr(10), 0, at) + 1}")


def _node(text: str, start: int) -> Node:
    closer = {"{": "}", "[": "]"}.get(text[start : start + 1])
    if closer is None:
        try:
            value, end = _SCALAR.raw_decode(text, start)
        except ValueError:
            raise _fault(text, start, "a value") from None
        return Node(None, start, end, value)
    children: list[Node] = []
    at = _past_gap(text, start + 1)
    while not text.startswith(closer, at):
        if children and children[-1].comma is None:
            raise _fault(text, at, f"a comma or {closer}")
        child = _member(text, at) if closer == "}" else _node(text, at)
        at = _past_gap(text, child.end)
        if text.startswith(",", at):
            child, at = child._replace(comma=at), _past_gap(text, at + 1)
        children.append(child)
    value = {child.key: child.value for child in children} if closer == "}" else [child.value for child in children]
    return Node(None, start, at + 1, value, tuple(children))


def _member(text: str, start: int) -> Node:
    if not text.startswith('"', start):
        raise _fault(text, start, "a name in quotes")
    key = _node(text, start)
    if not text.startswith(":", colon := _past_gap(text, key.end)):
        raise _fault(text, colon, "a colon")
    return _node(text, _past_gap(text, colon + 1))._replace(key=key.value, start=start)


def appended(text: str, parent: Node, key: str | None, value: object) -> str:
    """`value` as the last child of `parent`, laid out as the text is. `without` is the exact inverse."""
    last = parent.children[-1] if parent.children else None
    at = len(text[: parent.end - 1].rstrip())
    label = "" if key is None else f"{json.dumps(key)}: "
    comma = "," * bool(last and last.comma is not None)
    if last and "\n" not in text[parent.start : parent.end]:
        new = f" {label}{json.dumps(value)}{comma}"
    else:
        step, outer = _indent_step(text), _indent_at(text, parent.start)
        inner = own if last and len(own := _indent_at(text, last.start)) > len(outer) else outer + step
        new = f"\n{label}{json.dumps(value, indent=step)}{comma}".replace("\n", f"\n{inner}")
        new += "" if "\n" in text[at : parent.end] or last else f"\n{outer}"
    text = text[:at] + new + text[at:]
    return f"{text[: last.end]},{text[last.end :]}" if last and last.comma is None else text


def without(text: str, parent: Node, child: Node) -> str:
    """The comments around `child` stay."""
    position = parent.children.index(child)
    comma = child.comma if child.comma is not None or not position else parent.children[position - 1].comma
    start = len(text[: child.start].rstrip())
    # A line comment must keep the line break that ends it.
    if "//" in text[text.rfind("\n", 0, start) + 1 : start] and not re.match(r",?[ \t]*\n", text[child.end :]):
        start = child.start
    cuts = [(start, child.end), *([] if comma is None else [(comma, comma + 1)])]
    for first, end in sorted(cuts, reverse=True):
        text = text[:first] + text[end:]
    return text


def has_comments(text: str, node: Node) -> bool:
    return any("/" in text[start:end] for start, end in _gaps(text, node))


def _gaps(text: str, node: Node) -> Iterator[tuple[int, int]]:
    """What lies between the strings."""
    at = node.start
    for string in re.compile(r'"(?:[^"\\]|\\.)*+"').finditer(text, node.start, node.end):
        yield at, string.start()
        at = string.end()
    yield at, node.end


def _indent_at(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_step(text: str) -> str:
    first = re.search(r'(?m)^([ \t]+)"', text)
    return first[1] if first else "  "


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
