"""The YAML header, read field by field so that one bad line costs only itself."""

import json
import re
from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.lines import insert_lines, replace_lines, split_lines

MAX_FIELD_CHARACTERS = 40_000
MAX_BRACKETS = 500
MAX_LINES = 2_000

_OPENING = lazy_pattern(r"(?:\s*+<!--.{0,2000}?-->)*+\s*+(?<![^\n])---[ \t]*\n", re.S)
_CLOSING = lazy_pattern(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_KEY = lazy_pattern(r"( *)([^\s:#\-\[{*>|][^:]{0,80}):(?:[ \t]+(.*))?$")
# Typed or pasted without a plain space after the colon: a field to a person, but not to YAML.
_RUN_ON_KEY = lazy_pattern(r"( *)(name|description|type|\w+(?=:\xa0)):\xa0*+(\S.*)$")
_INDICATORS = frozenset("-?:,[]{}#&*!|>'\"%@`")
_ALIAS = lazy_pattern(r"(?:^|[\[,] ?)\*([\w-]+)(?:$|[\],])")
_SECOND_COLON = lazy_pattern(r"\w[^#]*: ")
_DELIBERATE_COMMENT = lazy_pattern(r"\s\s# ")
# What harnesses write: name, description and type, each on one line. It skips the general reader.
_USUAL = lazy_pattern(
    r'---\nname: (\w[\w-]*+)\ndescription: (?:"([^"\\\n]*+)"|(\S.*+)(?<! ))\n(metadata:\n  )?type: (\w++)\n---\n'
)
_HEADER_LINE = lazy_pattern(r"[a-z_][\w-]*:(?: |$)| +\S")
_QUOTED = lazy_pattern(r"""'(?:[^']|'')*+'|"(?:[^"\\]|\\.)*+\"""", re.S)
_MOST_QUOTED_LINES = 40
_LONGEST_PREAMBLE = 600
_PROSE_KEYS = ("name", "description")


class FieldFault(StrEnum):
    INVALID = "invalid"
    CUT = "cut"
    REFUSED = "refused"


class HeaderField(NamedTuple):
    key: str
    value: str | tuple[str, ...]
    line: int
    last_line: int
    indent: int
    parent: str | None
    fault: FieldFault | None

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ", ".join(self.value)


class Header(NamedTuple):
    """`line` and `last_line` are the two rules, and 0 without a header. The body starts at `end`."""

    fields: tuple[HeaderField, ...] = ()
    line: int = 0
    last_line: int = 0
    end: int = 0
    second: "Header | None" = None

    @property
    def present(self) -> bool:
        return self.line > 0

    def field(self, key: str) -> HeaderField | None:
        """Harnesses move keys under `metadata`, so either place counts; a filled one wins."""
        found = None
        for field in self.fields:
            if field.key == key and field.parent in (None, "metadata") and (not found or not found.value):
                found = field
        if self.second and not (found and found.value):
            return self.second.field(key) or found
        return found

    def get(self, key: str) -> str:
        field = self.field(key)
        return field.text if field else ""

    def get_list(self, key: str) -> tuple[str, ...]:
        field = self.field(key)
        if field is None or not field.value:
            return ()
        return (field.value,) if isinstance(field.value, str) else field.value


NO_HEADER = Header()


def parse_header(text: str) -> Header:
    header = _usual_header(text) or _header_at(text, 0)
    if header.present and text[header.end : header.end + 12].lstrip().startswith("---"):
        second = _header_at(text, header.end)
        if any(field.key in (*_PROSE_KEYS, "type") for field in second.fields):
            return header._replace(second=second, end=second.end)
    return header


_MENDED_LINE = lazy_pattern(r"([A-Za-z_-]+):\s+(.*\S)\s*")
_NEEDS_QUOTES = lazy_pattern(r"[{}\[\]*&#!|>%@`]|: ")


def with_second_try(text: str, header: Header) -> Header:
    """As Claude Code reads it: if the YAML fails, it turns tabs to spaces, quotes one-line values, and tries again.

    A field that is still invalid then costs the whole header.
    """
    if not invalid_fields(header):
        return header
    lines = text.split("\n", header.last_line)[: header.last_line]
    sound_lists = {field.line for field in header.fields if isinstance(field.value, tuple)}
    mended = (line if n in sound_lists else _mended(line) for n, line in enumerate(lines, 1))
    return parse_header("\n".join(mended))._replace(end=header.end)


def _mended(line: str) -> str:
    match = _MENDED_LINE.fullmatch(line)
    if match and _NEEDS_QUOTES.search(value := match[2]) and not (value[0] == value[-1] and value[0] in "\"'"):
        return f"{match[1]}: {json.dumps(value, ensure_ascii=False)}"
    return re.sub(r"^\t+", lambda tabs: "  " * len(tabs[0]), line)


def invalid_fields(header: Header) -> list[HeaderField]:
    return [field for field in header.fields if field.fault is FieldFault.INVALID]


def late_header(text: str) -> Header:
    """A header that a title or a few other lines stand above, so that no harness reads it."""
    at = text.find("\n---", 0, _LONGEST_PREAMBLE)
    if at < 0 or "```" in text[:at] or text.startswith("---"):
        return NO_HEADER
    header = _header_at(text, at + 1)
    return header if sum(bool(header.get(key)) for key in (*_PROSE_KEYS, "type")) > 1 else NO_HEADER


def unclosed_header_end(text: str) -> int:
    """The last of the lines that read as fields, in a header that has no closing rule."""
    lines = text.split("\n", MAX_LINES)[1:]
    is_field = (_HEADER_LINE.match(line) for line in lines)
    return next((n for n, match in enumerate(is_field, 1) if not match), len(lines) + 1)


def _usual_header(text: str) -> Header | None:
    if not (match := _USUAL.match(text)):
        return None
    name, quoted, plain, nested, kind = match.groups()
    description = plain or quoted
    if not description.isprintable() or (plain and not is_plain(plain)):
        return None
    fields = (
        HeaderField("name", name, 2, 2, 0, None, None),
        HeaderField("description", description, 3, 3, 0, None, None),
    )
    if not nested:
        return Header((*fields, HeaderField("type", kind, 4, 4, 0, None, None)), 1, 5, match.end())
    below = (HeaderField("metadata", "", 4, 5, 0, None, None), HeaderField("type", kind, 5, 5, 2, "metadata", None))
    return Header(fields + below, 1, 6, match.end())


def _header_at(text: str, offset: int) -> Header:
    opening = _OPENING.match(text, offset)
    closing = opening and _CLOSING.search(text, opening.end() - 1)
    if not opening or not closing:
        return NO_HEADER
    line = text.count("\n", 0, opening.end())
    lines = text[opening.end() : closing.start()].split("\n") if closing.start() >= opening.end() else []
    first = next((line for line in lines if not _is_filler(line)), None)
    if (first is None and any(map(str.strip, lines))) or (first is not None and not _key(first)):
        return NO_HEADER  # prose between two rules
    fields = list(_fields(lines[:MAX_LINES], line + 1, None))
    if len(lines) > MAX_LINES and fields:
        fields[-1] = fields[-1]._replace(value="", last_line=line + len(lines), fault=FieldFault.REFUSED)
    return Header(tuple(fields), line, line + len(lines) + 1, closing.end())


def _key(line: str) -> re.Match[str] | None:
    return _KEY.match(line) or _RUN_ON_KEY.match(line)


def _is_filler(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def _fields(lines: list[str], first_line: int, parent: str | None) -> Iterator[HeaderField]:
    starts: list[tuple[int, re.Match[str]]] = []
    depth = quoted_until = -1
    for n, line in enumerate(lines):
        match = _key(line) if n > quoted_until else None
        if match and (depth < 0 or match.end(1) <= depth):
            starts.append((n, match))
            quoted_until = _closing_line(match[3] or "", lines, n)
            depth = match.end(1) if depth < 0 else depth
    for position, (n, match) in enumerate(starts):
        end = starts[position + 1][0] if position + 1 < len(starts) else len(lines)
        key, written = match[2].strip("\"' "), (match[3] or "").rstrip()
        while end > n + 1 and _is_filler(lines[end - 1]) and not _in_block(written, lines[end - 1]):
            end -= 1
        rest = lines[n + 1 : end]
        if rest and parent is None and written[:1] in ("", "#") and _opens_mapping(rest, key):
            yield HeaderField(key, "", first_line + n, first_line + end - 1, depth, None, None)
            yield from _fields(rest, first_line + n + 1, key)
            continue
        value, fault = _value(key, written, rest, lines)
        if match.end(1) != depth or match.re.pattern == _RUN_ON_KEY.pattern:
            fault = FieldFault.INVALID
        yield HeaderField(key, value, first_line + n, first_line + end - 1, depth, parent, fault)


def _closing_line(written: str, lines: list[str], n: int) -> int:
    """A quoted value may run on without indentation, and a line inside it is no field, whatever it looks like."""
    if written[:1] not in ("'", '"') or _QUOTED.match(written):
        return n
    value = _QUOTED.match("\n".join([written, *lines[n + 1 : n + _MOST_QUOTED_LINES]]))
    return n + value[0].count("\n") if value and value.string[value.end() :][:1] in ("", "\n") else n


def _in_block(written: str, line: str) -> bool:
    return written[:1] in ("|", ">") and line.startswith(" ") and bool(line.strip())


def _opens_mapping(rest: list[str], key: str) -> bool:
    first = next((line for line in rest if not _is_filler(line)), "")
    return key not in _PROSE_KEYS and _key(first) is not None


def _value(
    key: str, written: str, rest: list[str], header: list[str]
) -> tuple[str | tuple[str, ...], FieldFault | None]:
    if not rest and written.isprintable():
        if is_plain(written) or not written:
            return written, None
        inner = written[1:-1]
        if len(written) > 1 and written[0] == written[-1] == '"' and '"' not in inner and "\\" not in inner:
            return inner, None
    whole = " ".join(part.strip() for part in (written, *rest) if part.strip())
    alias = _ALIAS.search(whole)
    if (
        len(whole) > MAX_FIELD_CHARACTERS
        or whole.count("[") + whole.count("{") > MAX_BRACKETS
        or (alias and any(f"&{alias[1]}" in line for line in header[:MAX_BRACKETS]))
    ):
        return "", FieldFault.REFUSED
    # A second colon is the commonest fault by far, and YAML is slow to import.
    loaded = None if _SECOND_COLON.match(written) else _load("\n".join([f"key: {written}", *rest]))
    if loaded is None:
        return _unquoted(whole), FieldFault.INVALID
    cut = written[:1] not in ("'", '"', "|", ">", "[") and " #" in f" {whole}"
    if key in _PROSE_KEYS and cut and not _DELIBERATE_COMMENT.search(written):
        return whole, FieldFault.CUT
    return (whole if key in _PROSE_KEYS and not isinstance(loaded, str) else loaded), None


def _unquoted(value: str) -> str:
    """Quotes around the whole of a value that failed were still meant as quotes.

    In `"blue" is live, not "green"` they are the author's: the first closes before the last opens.
    """
    if len(value) < 2 or value[0] != value[-1] or value[0] not in "\"'":
        return value
    quote, inner = value[0], value[1:-1]
    # Neither an apostrophe inside a word nor an escaped quote opens or closes anything.
    marks = [m.start() for m in re.finditer(rf"(?<!\\)(?:(?<![A-Za-z]){quote}|{quote}(?![A-Za-z]))", inner)]
    opens_first = bool(marks) and inner[: marks[0]][-1:] in " ([=" and not inner[marks[0] + 1 :][:1].isspace()
    if len(marks) > 1 and not opens_first:
        return value
    return inner.replace('\\"', '"') if quote == '"' else inner


def is_plain(value: str) -> bool:
    """Whether YAML reads `value` as written, without quotes."""
    return bool(value) and value[0] not in _INDICATORS and value[-1] != ":" and ": " not in value and " #" not in value


def _load(source: str) -> str | tuple[str, ...] | None:
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    # The base loader keeps every scalar a string: `no` and `1.10` stay as typed.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        value = YAMLHandler().load(source, Loader=loader)["key"]
    except (yaml.YAMLError, RecursionError, ValueError, TypeError):
        return None
    if isinstance(value, list):
        # An unquoted [[link]] is a list in a list to YAML.
        inner = [item[0] if isinstance(item, list) and len(item) == 1 else item for item in value]
        return tuple(item for item in inner if isinstance(item, str))
    return value.strip() if isinstance(value, str) else ""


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
    if not any(above):
        return text.lstrip("\n")
    gap = [""] if lines[header.last_line :] and lines[header.last_line].strip() else []
    return replace_lines(text, 1, header.last_line, [*lines[header.line - 1 : header.last_line], "", *above, *gap])


def whole_header(fields: Mapping[str, object]) -> str:
    """For a new file outside a store of facts, where there are no bytes and no habit to keep."""
    import frontmatter

    post = frontmatter.Post("")
    post.metadata.update(fields)
    return str(frontmatter.dumps(post, sort_keys=False, allow_unicode=True, width=10_000)) + "\n"
