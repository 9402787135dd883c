"""Which files are the project's own code, and which of their lines define a name, in any common language."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.mentions import LITERAL

_MODIFIER = (
    rb"(?:export|default|pub(?:\(\w+\))?|public|private|protected|internal|static|async|abstract|final|sealed|open"
    rb"|data|suspend|readonly|partial|unsafe|inline|virtual|const(?= val| fn| \w+ \w)|enum(?= class))"
)
_KEYWORD = (
    rb"(?:def|function|func|fn|fun|class|struct|interface|enum|type|trait|module|record|object|\#define|macro_rules!)"
)
_NAME = rb"([A-Za-z_]\w{2,79}+)\b"
_DEFINITION = (
    # Most lines open with a mark, or with a word that a dot or a comma follows. The first test passes over those.
    rb"(?m)\n[-+](?=[ \t]*+(?:\w++[ (:=*!]|[#-]))"
    rb"(?:[ \t]*+(?:%(modifier)s )*+%(keyword)s\*? (?:\([^)\n]{1,80}\) |self\.|<[^>\n]{1,40}> )?%(name)s"
    rb"|(?:export )?(?:const|let|var|val) %(name)s"  # at the margin only, which leaves out local variables
    rb"|[ \t]*+(?:%(modifier)s )++(?:[\w<>\[\],.?]{1,80}+ ){0,2}%(name)s ?[(=:;{]"
    rb"|[ \t]*+(?:const |export )?([A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++)(?:: [^=\n]{1,60})? ?=(?!=)"
    rb"|%(name)s(?: ?\(\) ?\{|(?:: [^=\n]{1,60})? = )"  # a shell function, or a module's variable
    rb"|[ \t]++%(name)s\([^()\n]{0,200}+\)(?:: [^={\n]{1,80}| )\{$"  # a method with no keyword
    rb"|\t([A-Z][a-z]\w{1,78}+)(?: \w+)? += "  # in Go's const and var blocks
    rb"|[ \t]*+(?:-\w\|)?(--[a-z][a-z0-9-]{1,60})(?:=\*|\|-\w)?\))"
) % {b"modifier": _MODIFIER, b"keyword": _KEYWORD, b"name": _NAME}
_QUOTED_FLAG = rb"""["'](?:-\w, )?(--[a-z][a-z0-9-]{1,60})(?=["'=]| [<\[])"""
_GO_FLAG = (
    rb"lag(?<=[Ff]lag)s?(?:\(\))?\.(?:Bool|String|U?[Ii]nt|Float|Duration)\w*"
    rb'\((?:&[\w.]+, )?"([a-z][a-z0-9-]{1,60})"'
)
_CLAP_FLAG = rb"#\[(?:arg|clap)\([^\n]{0,80}?\blong[,)][^\n]*\n[-+]\s*(?:pub )?(\w+):"
_DECLARES_FLAGS = rb"(?i)add_?argument|option|flag|arg[sv]?\b[^\n]{0,20}(?:==|includes|index)|\bin (?:sys\.)?arg|case "
_DERIVES_FLAGS = (b"#[arg(", b"#[clap(", b"#[structopt(", b"import typer", b"from typer", b"fire.Fire")
_VARIABLE = (
    rb"""(?:env\.|(?:[Ee]nv|ENV|environ|Variable)(?:\.get|\.fetch|::var)?[(\[]["'])([A-Z][A-Z0-9]*_[A-Z0-9_]+)"""
)
_ANY_FLAG = rb"""["'-](?:(?<!-)|(?<=--))(?=(\w[\w-]*+))"""
_LONG_STRING = rb"""(?s)("{3}|'{3}|`).*?\1|r#".*?"#|"[^"\n]*"|'[^'\n]*'|(?:#|//)[^\n]*"""
_FEW_TOKENS = 12
_SEPARATORS = bytes(c if c < 128 and (chr(c).isalnum() or c == ord("_")) else 32 for c in range(256))


def defined_in(diff: bytes) -> list[str]:
    """The functions, classes, constants, flags and environment variables that lines of a diff define."""
    found = [match[match.lastindex or 0] for match in re.finditer(_DEFINITION, b"\n" + diff)]
    if b'"--' in diff or b"'--" in diff or b", --" in diff:
        for line in _lines_with(diff, b"--"):
            if line.find(b"--", 1) > 0 and len(line) < 400 and re.search(_DECLARES_FLAGS, line):
                found += re.findall(_QUOTED_FLAG, line)
    found += (b"--" + name for name in re.findall(_GO_FLAG, diff))
    found += (b"--" + name.replace(b"_", b"-") for name in re.findall(_CLAP_FLAG, diff))
    for line in _lines_with(diff, b"nv", b"ENV"):
        found += re.findall(_VARIABLE, line)
    return [name.decode() for name in found]


def defined_outside_strings(code: bytes) -> list[str]:
    """A test may hold a sample of somebody else's code in a string of many lines."""
    bare = re.sub(_LONG_STRING, lambda found: b'""' if b"\n" in found[0] else found[0], code)
    return defined_in(b"-" + bare.replace(b"\n", b"\n-"))


def _lines_with(text: bytes, *marks: bytes) -> list[bytes]:
    """Found from the marks, which is far quicker than asking each line."""
    starts = {text.rfind(b"\n", 0, found.start()) + 1 for mark in marks for found in re.finditer(mark + rb".*", text)}
    return [text[start : end if (end := text.find(b"\n", start)) >= 0 else None] for start in sorted(starts)]


class NameSearch:
    """Finds many names in one pass over a file. Parsers often spell `--dry-run` as "dry-run" or dry_run.

    A name with a dot is a file's, and counts only at the end of a string.
    """

    def __init__(self, names: Iterable[str]) -> None:
        wanted = {name.encode() for name in names}
        self._files = {name: set(name.translate(_SEPARATORS).split()) for name in wanted if b"." in name}
        wanted -= self._files.keys()
        self._words = {name for name in wanted if not name.startswith(b"-")}
        self._flags: dict[bytes, list[bytes]] = {}
        """Each flag under the tokens that may betray it: its longest word, and its name as a field."""
        self._tokens = self._words.union(*self._files.values())
        for bare in sorted(flag[2:] for flag in wanted - self._words):
            self._tokens.update(bare.split(b"-"))
            for token in {max(bare.split(b"-"), key=len), bare.replace(b"-", b"_")}:
                self._flags.setdefault(token, []).append(bare)
                self._tokens.add(token)

    def held_by(self, code: bytes) -> list[str]:
        if len(self._tokens) < _FEW_TOKENS and not any(token in code for token in self._tokens):
            return []
        tokens = self._tokens.intersection(code.translate(_SEPARATORS).split())
        likely = {bare for token in tokens & self._flags.keys() for bare in self._flags[token]}
        maybe = [bare for bare in likely if tokens.issuperset(bare.split(b"-"))]
        held = _spelled_out_in(code, maybe)
        fields = [bare for bare in likely - held if bare.replace(b"-", b"_") in tokens]
        if fields and any(mark in code for mark in _DERIVES_FLAGS):
            held.update(fields)
        flags = (b"--" + bare for bare in held)
        files = (name for name, parts in self._files.items() if parts <= tokens and _in_a_string(name).search(code))
        return [name.decode() for name in (*(tokens & self._words), *flags, *files)]


@cache
def _in_a_string(name: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"""%(n)s["'](?<=["'/\\]%(n)s.)""" % {b"n": re.escape(name)})


def _spelled_out_in(code: bytes, flags: list[bytes]) -> set[bytes]:
    """A pass for each of a few flags, or one for all of many."""
    if len(flags) < _FEW_TOKENS:
        return {bare for bare in flags if _spelled_out(bare).search(code)}
    return set(flags).intersection(re.findall(_ANY_FLAG, code))


@cache
def _spelled_out(bare: bytes) -> re.Pattern[bytes]:
    # A pattern that starts with plain text is searched for many times faster.
    return re.compile(rb"""%(f)s(?![\w-])(?:(?<=--%(f)s)|(?<=["']%(f)s))""" % {b"f": re.escape(bare)})


def values_in(code: str, name: str) -> Iterator[tuple[int, str]]:
    """The line and literal of each assignment to `name`. The literal is empty for a computed or local value."""
    assignment = (
        rf"[\w \t<>\[\]?]{{0,80}}?\b{re.escape(name)}\b(?: ?: ?[\w\[\]<>.&' ]{{1,40}}?| \w+)?\s*:?=(?![=>~])\s*"
    )
    macro = rf"\s*#\s*define {re.escape(name)}\s+"
    elsewhere = rf"(?<![\w.]){re.escape(name)}\s*(?:[-+*|&:]|\|\||\?\?)?=(?![=>~])"
    for number, line in enumerate(code.split("\n"), 1):
        if name not in line or len(line) >= 400:
            continue
        if match := re.match(assignment, line) or re.match(macro, line):
            literal = re.match(rf"{LITERAL}(?:\.freeze| as const)?\s*[;,]?\s*(?:#|//|/\*|$)", line[match.end() :])
            is_local = name[0].islower() and line[0] in " \t"
            yield number, literal[1] if literal and not is_local and not re.search(r"[${]", literal[1]) else ""
        elif re.search(elsewhere, re.sub(r"""(?:#|//|^\s*\*).*|"[^"]*"|'[^']*'|`[^`]*`""", "", line)):
            yield number, ""


NOT_CODE = """md mdx mdc txt rst adoc log lock sum jsonl csv tsv svg map patch diff snap min.js min.css ipynb
    png jpg jpeg gif webp ico pdf mp3 mp4 mov wav webm woff woff2 ttf otf zip gz jar exe dll so wasm bin db""".split()
VENDORED = "node_modules bower_components vendor third_party site-packages .venv .yarn Pods dist".split()

_ENDINGS = tuple(f".{extension}" for extension in NOT_CODE)
_IN_VENDORED = lazy_pattern(rf"(?:^|/)(?:{'|'.join(map(re.escape, VENDORED))})/")
_COPY_OR_PROSE = lazy_pattern(r"\.(?:md\.(?![jt]sx?$)[^/]+|old|bak|orig|[a-z]+rules)$")
_LANGUAGES = """bash c cc cjs clj cpp cs dart ex exs gd go h hpp hs java js jsx kt kts lua m mjs mts php pl ps1 py r
    rb rs scala sh svelte swift ts tsx vue zig zsh""".split()
_DATA = (".html", ".htm", ".json", ".xml")
_LARGEST_DATA, _LARGEST_SOURCE = 100_000, 4_000_000
_OCCASIONAL = (
    r"(?i)(?:^|[/_.-])(?:tests?|specs?|examples?|samples?|fixtures?|testdata|mocks?)[/_.-]|[./]env(?:$|\.(?!py|[jt]s))"
)


def is_code(path: str) -> bool:
    return not path.lower().endswith(_ENDINGS) and not is_vendored(path) and not _COPY_OR_PROSE.search(path)


def is_vendored(path: str) -> bool:
    return _IN_VENDORED.search(path) is not None


def is_program(path: str) -> bool:
    """Source code, as opposed to a file of settings or data, where a value belongs to one thing among many."""
    return path.rpartition(".")[2].lower() in _LANGUAGES


def largest_size(path: str) -> int:
    """Past this many bytes a file is a program's output or a saved page, not something that a person keeps up."""
    return _LARGEST_DATA if path.endswith(_DATA) else _LARGEST_SOURCE


def sets_defaults(path: str) -> bool:
    """Tests, examples and env files give a name some value for one occasion."""
    return re.search(_OCCASIONAL, path) is None
