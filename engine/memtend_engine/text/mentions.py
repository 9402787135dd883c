"""The files, symbols and values that a text names. Whether they exist is not known here."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.code import Span, blank_out

_PLAIN = lazy_pattern(r"[\w./@+:-]+")


class MentionKind(StrEnum):
    PATH = "path"
    SYMBOL = "symbol"
    VALUE = "value"
    COMMAND = "command"
    VERSION = "version"


class Mention(NamedTuple):
    """`name` stands at `start`. For a value, `value` is the literal, which stands at `value_start`."""

    kind: MentionKind
    name: str
    start: int
    in_fence: bool = False
    value: str = ""
    value_start: int = 0
    drawn_as: str = ""
    """What stands at `start` instead, for a branch of a drawn tree."""

    @property
    def end(self) -> int:
        return self.start + len(self.drawn_as or self.name)


EXTENSIONS = frozenset(
    """astro bash bat bin bmp brd c cc cfg cjs clj cmake conf cpp cs csproj css csv dart db dll dmg docx drl dxf elf erb
    ex exe exs gbr gif go gradle graphql gz h hex hpp hs htm html ini ipynb jar java jpeg jpg js json jsonc jsonl jsx
    kicad_pcb kicad_pro kicad_sch kt kts lock lua md mdc mdx mjs mp4 mts onnx parquet pcb pdf php pkl png pptx prisma
    properties proto ps1 py pyi rake rb rs rst sch scala scss sh sln sql sqlite step stl svelte svg swift tar tex tf
    toml ts tsv tsx txt vue wasm whl xaml xls xlsx xml yaml yml zig zip zsh""".split()
)
LITERAL = r"""(-?\d[\d_]*+(?:\.\d+)?[LlFfUuMm]?|"[^"\\\n]{0,80}"|'[^'\\\n]{0,80}'|[Tt]rue|[Ff]alse)"""
_PATH = lazy_pattern(r"(\.?/?(?:[\w.+-][\w.@+-]*+/)*+[\w.@+-]*+)(?:(?::|#|::)[\w:.,#()/–+~-]*+)?")
_PLACEHOLDER = lazy_pattern(
    r"(?i)\.\.|(?:^|[/_.-])(?:x{2,}|n{2,}|yyyy|foo|bar|baz|path/to|your|my)(?:$|[/_.-])|(?-i:[/_-]N[/_.-])|[_-]$"
)
_SYMBOL = lazy_pattern(r"(?:[A-Za-z_$][\w$]*+(?:\.|::|#|->))*+([A-Za-z_]\w{2,79})[?!]?(\([^`]*\))?", re.A)
_DISTINCTIVE = lazy_pattern(r"[A-Za-z0-9]_[A-Za-z0-9]|[a-z0-9][A-Z]|^_[a-z]")
_FLAG = lazy_pattern(r"(--[a-z][a-z0-9]++(?:-[a-z0-9]++)*+)(?:[= ]\S+)?")
_ANY_TOOLS_FLAGS = frozenset("all check debug diff dry-run fix force help json quiet verbose version watch yes".split())
_ASSIGNMENT = lazy_pattern(rf"(?:(?:const|let|var|val|export) |\w+\.)?([A-Za-z_]\w{{2,79}})( ?[=:] ?){LITERAL};?", re.A)
_CONSTANT = r"([A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++)"
_VARIABLE = lazy_pattern(rf"(?:\$\{{?|export )?{_CONSTANT}(?:\}}|=\S*)?")
_INNER_NAME = lazy_pattern(
    r"(?<![\w/<*-])(?:[A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++|(?:[A-Z][a-z0-9]++){2,}+"
    r"|[a-z][a-z0-9]*+(?:_[a-z0-9]++|[A-Z][a-z0-9]++)++(?=\())(?![\w/*>-]|\.[a-z]{1,4}\b(?!\())",
    re.A,
)
_SCALED = r"(?i:times|x|k|percent|ms|s|[kmg]i?b|(?:milli)?sec\w*|min\w*|hours?|days?)\b"
_BARE_VALUE = lazy_pattern(
    rf"\b(?<!env\.){_CONSTANT}(?:`? ?= ?|`: |` \((?=`?[\d.]+`?\))|`? (?:is(?: set to| currently)?|defaults to) )`?"
    rf"{LITERAL}(?![\w%]|[.,]\d| ?[*×/+–-] ?\d|`? {_SCALED})"
)
_CONSTANT_HINT = lazy_pattern(r"_[A-Z0-9]++(?:`? ?=|`:|` \(|`? is |`? defaults )")
_BARE_HINT = lazy_pattern(r"_[A-Z]")
_BARE_CALL = r"(?<![\w.])([A-Za-z_]\w{2,79}+)\(\)"
_BARE_CONSTANT = lazy_pattern(r"([A-Z](?<![\w/.<\[#-].)[A-Z0-9]*+(?:_[A-Z0-9]++)++)(?![\w/*>\]-]|\.\w)")
_ODD_PATH = lazy_pattern(r"[\w.-]++[/\\](?:[\w.@+()\[\]/\\-]| (?=[\w(]))++")
_UNSPACED = r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af：]"
_AMID_UNSPACED = rf"(?:(?<={_UNSPACED})|^)[A-Za-z.][!-~]*/[!-~]+\.[a-z]+(?={_UNSPACED}|$)"
_WORD = lazy_pattern(r"[^\s`\"'()\[\],;|（）、，。]++")
_LONGEST = 300


def has_extension(path: str) -> bool:
    stem, _, extension = path.rpartition(".")
    is_product = extension == "js" and stem.istitle() and stem.isalnum()  # such as Node.js
    return bool(stem) and extension.lower() in EXTENSIONS and not is_product


def as_path(token: str) -> str | None:
    """The leading part of `token` that could be one file or folder: no line number, glob or placeholder."""
    match = _PATH.fullmatch(token) if len(token) < _LONGEST else None
    if not match or "://" in token:
        return None
    path = match[1].rstrip(".")
    if _PLACEHOLDER.search(match[1]) or not path.strip("./"):
        return None
    return path if "/" in path or has_extension(path) else None


def is_sure_path(name: str) -> bool:
    """Whether `name` can only be a file. Any other might be a command, a branch or a placeholder."""
    return has_extension(name) and not any(character in name for character in " [(\\")


@lru_cache(maxsize=20_000)
def _in_code(token: str) -> tuple[Mention, ...]:
    if len(token) > _LONGEST:
        return ()
    if ("." in token or "/" in token) and (files := _files_in_code(token)):
        inner = _names_within(token, 0) if " " in token else ()
        apart = (name for name in inner if not any(file.start <= name.start < file.end for file in files))
        return tuple(sorted((*files, *apart), key=lambda mention: mention.start))
    if match := _FLAG.fullmatch(token):
        return () if match[1][2:] in _ANY_TOOLS_FLAGS else (Mention(MentionKind.SYMBOL, match[1], 0),)
    # Unspaced and in lower case, it is an argument to some call.
    if (match := _ASSIGNMENT.fullmatch(token)) and (
        match[1].isupper() or (match[2] == " = " and _DISTINCTIVE.search(match[1]))
    ):
        return (Mention(MentionKind.VALUE, match[1], match.start(1), False, match[3], match.start(3)),)
    if match := _VARIABLE.fullmatch(token):
        return (Mention(MentionKind.SYMBOL, match[1], match.start(1)),)
    if (match := _SYMBOL.fullmatch(token)) and (match[2] or _DISTINCTIVE.search(match[1]) or token.istitle()):
        return Mention(MentionKind.SYMBOL, match[1], match.start(1)), *_names_within(token, match.end(1))
    return _names_within(token, 0)


def _names_within(token: str, start: int) -> tuple[Mention, ...]:
    """In a longer piece of code, only constants, calls and class names are unlikely to be local words."""
    found = _INNER_NAME.finditer(token, start) if "://" not in token else ()
    return tuple(Mention(MentionKind.SYMBOL, name[0], name.start()) for name in found)


def _files_in_code(token: str) -> tuple[Mention, ...]:
    if path := as_path(token):
        member = _SYMBOL.fullmatch(token, len(path) + 2) if token.startswith("::", len(path)) else None
        return Mention(MentionKind.PATH, path, 0), *(
            [Mention(MentionKind.SYMBOL, member[1], member.start(1))] if member else []
        )
    found = list(_paths_in(token, 0, len(token))) if " " in token else []
    if not found and _ODD_PATH.fullmatch(token) and has_extension(token) and not _PLACEHOLDER.search(token):
        return (Mention(MentionKind.PATH, token, 0),)
    # Only the flags given to a script can be this project's.
    if script := re.match(r"(?:(?:python3?|node|tsx|ruby|bash|sh) )?([\w./-]+\.(?:py|[mc]?js|ts|rb|sh))(?= |$)", token):
        if "/" not in script[1] and as_path(script[1]):
            found.append(Mention(MentionKind.PATH, script[1], script.start(1)))
        flags = re.finditer(r"(?<= )--([a-z][a-z0-9-]++)", re.split(r"[|;&]", token)[0])
        found += (
            Mention(MentionKind.SYMBOL, flag[0], flag.start()) for flag in flags if flag[1] not in _ANY_TOOLS_FLAGS
        )
    return tuple(sorted(found, key=lambda mention: mention.start))


def _paths_in(text: str, start: int, end: int, in_fence: bool = False) -> Iterator[Mention]:
    """In prose, only a word with a slash and an extension is taken for a path."""
    while (slash := text.find("/", start, end)) >= 0:
        low = max(start, slash - _LONGEST)
        opening = max(text.rfind(" ", low, slash), text.rfind("\n", low, slash), low - 1) + 1
        start = slash + 1
        for word in _WORD.finditer(text, opening, min(end, slash + _LONGEST)):
            if word.end() <= slash:
                continue
            start, at = word.end(), word.start()
            if "." in word[0] and not text.endswith(("](", "[", "]", ")"), 0, at) and text[start : start + 1] != "[":
                token = word[0]
                if token[0] == "*" and (stressed := re.fullmatch(r"(\*\*?)([^*]+)\1[.:]*", token)):
                    token, at = stressed[2], at + stressed.start(2)
                elif not token.isascii() and (inner := re.search(_AMID_UNSPACED, token)):
                    token, at = inner[0], at + inner.start()
                if (path := as_path(token.rstrip(":!?"))) and has_extension(path):
                    yield Mention(MentionKind.PATH, path, at, in_fence)
            break


def find_mentions(text: str, spans: Sequence[Span]) -> list[Mention]:
    """In order. Comments and links are left out: the first are not loaded, and the second have their own rules."""
    found: list[Mention] = []
    at = 0
    for start, end, kind in spans:
        if text.find("/", at, start) >= 0:
            found += _paths_in(text, at, start)
        at = end
        if kind == "fence":
            found += _paths_in(text, start, end, True)
        elif kind == "inline" and not text.startswith("](", end):
            token = text[start:end].strip("`")
            offset = start + (end - start - len(token)) // 2
            for what, name, begins, _, value, value_begins, _ in _in_code(token):
                found.append(Mention(what, name, offset + begins, False, value, offset + value_begins))
    found += _paths_in(text, at, len(text))
    if "()" in text or _BARE_HINT.search(text):
        prose = blank_out(text, list(spans))
        calls = (
            (call for call in re.finditer(_BARE_CALL, prose) if _DISTINCTIVE.search(call[1])) if "()" in prose else ()
        )
        constants = _BARE_CONSTANT.finditer(prose) if "_" in prose else ()
        bare = {name.start(): name[1] for name in (*calls, *constants)}
        found += (Mention(MentionKind.SYMBOL, name, start) for start, name in bare.items())
        found.sort(key=lambda mention: mention.start)
    return _with_bare_values(text, spans, found) if _CONSTANT_HINT.search(text) else found


def _with_bare_values(text: str, spans: Sequence[Span], found: list[Mention]) -> list[Mention]:
    """MAX_RETRIES = 3 in prose, or with only the name in code."""
    matches = list(_BARE_VALUE.finditer(text))
    if not matches:
        return found
    prose = blank_out(text, list(spans))
    by_start = {mention.start: mention for mention in found}
    for match in matches:
        known = by_start.get(match.start())
        if prose[match.start()] != " " or (known and known.kind is MentionKind.SYMBOL):
            by_start[match.start()] = Mention(
                MentionKind.VALUE, match[1], match.start(), False, match[2], match.start(2)
            )
    return [by_start[start] for start in sorted(by_start)]


def same_value(a: str, b: str) -> bool:
    return _plain(a) == _plain(b)


def _plain(literal: str) -> float | str:
    text = literal.strip("\"'")
    try:
        return float(text.rstrip("LlFfUuMm"))
    except ValueError:
        return text.lower()


def is_writable(name: str) -> bool:
    """Whether a name from the repository can stand anywhere in a document without changing its meaning."""
    return _PLAIN.fullmatch(name) is not None


def as_whole_name(name: str) -> re.Pattern[str]:
    """Not as a part of a longer name or path."""
    return re.compile(rf"(?<![\w./:-]){re.escape(name)}(?![\w/-]|\.\w|:[^\W\d])")
