"""Changes to one header field that leave every other byte alone."""

import json
from collections.abc import Mapping

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.frontmatter import Header, HeaderField, is_plain, late_header, parse_header
from memtend_engine.text.lines import insert_lines, replace_lines, split_lines

# YAML would read these as a boolean, null, number or time rather than as text.
_NOT_TEXT = lazy_pattern(r"(?i:y|n|yes|no|on|off|true|false|null|~|=|<<)|[+.\d][\w.:+-]*")
_DATE = lazy_pattern(r"\d{4}-\d\d-\d\d")
_UNPRINTABLE = lazy_pattern("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_COMMENT = lazy_pattern(r"""^[^"'#]*?(\s\s+# .*)$""")


def yaml_scalar(value: str) -> str:
    plain = is_plain(value) and value.isprintable() and value == value.strip()
    if plain and (_DATE.fullmatch(value) or not _NOT_TEXT.fullmatch(value)):
        return value
    if value.isprintable() and "'" not in value and ('"' in value or "\\" in value):
        return f"'{value}'"  # which needs no escapes, so the text stays as it was typed
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


def new_header(name: str, description: str, kind: str, *, nested: bool = True) -> str:
    type_lines = f"metadata:\n  type: {yaml_scalar(kind)}" if nested else f"type: {yaml_scalar(kind)}"
    return f"---\nname: {yaml_scalar(name)}\ndescription: {yaml_scalar(description)}\n{type_lines}\n---\n"


def set_field(text: str, key: str, value: str, *, nested: bool = False) -> str:
    """Change `key` where it stands, or add it: under `metadata` if `nested`, and with a header if none."""
    header = parse_header(text)
    if not header.present:
        return set_field("---\n---\n" + ("\n" if text[:1] not in ("", "\n") else "") + text, key, value, nested=nested)
    if field := header.field(key):
        return rewrite_field(text, field, value)
    line = f"{key}: {yaml_scalar(value)}"
    children = [field for field in header.fields if field.parent == "metadata"]
    if nested and children:
        return insert_lines(text, children[-1].last_line + 1, [" " * children[0].indent + line])
    margin = " " * header.fields[0].indent if header.fields else ""
    if nested and not header.field("metadata"):
        return insert_lines(text, header.last_line, [f"{margin}metadata:", f"{margin}  {line}"])
    return insert_lines(text, _place_for(header, key), [margin + line])


def _place_for(header: Header, key: str) -> int:
    name = next((field for field in header.fields if field.key == "name" and not field.parent), None)
    if key == "description" and name:
        return name.last_line + 1
    return header.line + 1 if key in ("name", "description") else header.last_line


def rewrite_field(text: str, field: HeaderField, value: str) -> str:
    comment = None if field.fault else _COMMENT.match(split_lines(text)[field.line - 1])
    line = f"{' ' * field.indent}{field.key}: {yaml_scalar(value)}{comment[1] if comment else ''}"
    return replace_lines(text, field.line, field.last_line, [line])


def remove_field(text: str, key: str) -> str:
    field = parse_header(text).field(key)
    return replace_lines(text, field.line, field.last_line, []) if field else text


def clashing_keys(header: Header) -> list[str]:
    """The top-level keys that both headers of a doubled file have."""
    first = {field.key for field in header.fields if not field.parent}
    second = header.second.fields if header.second else ()
    return [field.key for field in second if not field.parent and field.key in first]


def join_headers(text: str) -> str:
    """Make one header of two. Where both have a key, the second, which a person wrote, wins."""
    header = parse_header(text)
    if header.second is None:
        return text
    clashes = clashing_keys(header)
    text = replace_lines(text, header.last_line, header.second.line, [])
    for field in reversed(header.fields):
        if field.key in clashes and not field.parent:
            text = replace_lines(text, field.line, field.last_line, [])
    return text


def lift_header(text: str) -> str:
    """Move a header above the lines that precede it."""
    header, lines = late_header(text), split_lines(text)
    if not header.present:
        return text
    above = "\n".join(lines[: header.line - 1]).strip("\n").split("\n")
    gap = [""] if lines[header.last_line :] and lines[header.last_line].strip() else []
    return replace_lines(text, 1, header.last_line, [*lines[header.line - 1 : header.last_line], "", *above, *gap])


def whole_header(fields: Mapping[str, object]) -> str:
    """For a new file outside a store of facts, where there are no bytes and no habit to keep."""
    import frontmatter

    post = frontmatter.Post("")
    post.metadata.update(fields)
    return str(frontmatter.dumps(post, sort_keys=False, allow_unicode=True, width=10_000)) + "\n"
