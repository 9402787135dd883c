"""Telling, in any common language, that a line of code defines a name or gives it a value."""

import re
from collections.abc import Iterator

from memtend_engine.features.staleness.mentions import LITERAL

_NOT_CODE = """md mdx mdc txt rst adoc log lock sum jsonl csv tsv svg map patch diff snap min.js min.css ipynb
    png jpg jpeg gif webp ico pdf mp3 mp4 mov wav webm woff woff2 ttf otf zip gz jar exe dll so wasm bin db""".split()

_ENDINGS = tuple(f".{extension}" for extension in _NOT_CODE)
_MODIFIER = (
    rb"(?:export|default|pub(?:\(\w+\))?|public|private|protected|internal|static|async|abstract|final|sealed|open"
    rb"|data|suspend|readonly|partial|unsafe|inline|virtual|const(?= val| fn| \w+ \w)|enum(?= class))"
)
_KEYWORD = (
    rb"(?:def|function|func|fn|fun|class|struct|interface|enum|type|trait|module|record|object|\#define|macro_rules!)"
)
_NAME = rb"([A-Za-z_]\w{2,79})\b"
_DEFINITION = (
    rb"(?m)^[-+](?:[ \t]*+(?:%(modifier)s )*+%(keyword)s\*? (?:\([^)\n]{1,80}\) |self\.|<[^>\n]{1,40}> )?%(name)s"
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
    rb"""[Ff]lags?(?:\(\))?\.(?:Bool|String|U?[Ii]nt|Float|Duration)\w*\((?:&[\w.]+, )?"([a-z][a-z0-9-]{1,60})\""""
)
_CLAP_FLAG = rb"#\[(?:arg|clap)\([^\n]{0,80}?\blong[,)][^\n]*\n[-+]\s*(?:pub )?(\w+):"
_DECLARES_FLAGS = rb"(?i)add_?argument|option|flag|arg[sv]?\b[^\n]{0,20}(?:==|includes|index)|\bin (?:sys\.)?arg|case "
_DERIVES_FLAGS = rb"#\[(?:arg|clap|structopt)\(|\btyper\b|\bfire\.Fire\b"
_VARIABLE = (
    rb"""(?:env\.|(?:[Ee]nv|ENV|environ|Variable)(?:\.get|\.fetch|::var)?[(\[]["'])([A-Z][A-Z0-9]*_[A-Z0-9_]+)"""
)
_OCCASIONAL = (
    r"(?i)(?:^|[/_.-])(?:tests?|specs?|examples?|samples?|fixtures?|testdata|mocks?)[/_.-]|[./]env(?:$|\.(?!py|[jt]s))"
)
_SEPARATORS = bytes(c if c < 128 and (chr(c).isalnum() or c == ord("_")) else 32 for c in range(256))


def is_code(path: str) -> bool:
    return not path.lower().endswith(_ENDINGS)


def sets_defaults(path: str) -> bool:
    """Tests, examples and env files give a name some value for one occasion."""
    return re.search(_OCCASIONAL, path) is None


def defined_in(diff: bytes) -> list[str]:
    """The functions, classes, constants, flags and environment variables that lines of a diff define."""
    found = [match[match.lastindex or 0] for match in re.finditer(_DEFINITION, diff)]
    if b"--" in diff:
        for line in diff.split(b"\n"):
            if b"--" in line and len(line) < 400 and re.search(_DECLARES_FLAGS, line):
                found += re.findall(_QUOTED_FLAG, line)
    if b"lag" in diff:
        found += (b"--" + name for name in re.findall(_GO_FLAG, diff))
    if b"long" in diff:
        found += (b"--" + name.replace(b"_", b"-") for name in re.findall(_CLAP_FLAG, diff))
    if b"nv" in diff or b"ENV" in diff:
        found += re.findall(_VARIABLE, diff)
    return [name.decode() for name in found]


def words_in(code: bytes, words: frozenset[bytes], flags: frozenset[bytes]) -> frozenset[bytes]:
    """Which of `words` and `flags` the code holds. Parsers often spell `--dry-run` as "dry-run" or dry_run."""
    tokens = set(code.translate(_SEPARATORS).split())
    likely = (
        flag for flag in flags if flag[2:].replace(b"-", b"_") in tokens or tokens.issuperset(flag[2:].split(b"-"))
    )
    return words.intersection(tokens).union(flag for flag in likely if _holds_flag(code, flag[2:]))


def _holds_flag(code: bytes, bare: bytes) -> bool:
    if bare in code and re.search(rb"""(?:--|["'])%s(?![\w-])""" % re.escape(bare), code):
        return True
    field = bare.replace(b"-", b"_")
    return field in code and bool(re.search(_DERIVES_FLAGS, code) and re.search(rb"\b%s\b" % field, code))


def values_in(code: str, name: str) -> Iterator[tuple[int, str]]:
    """The line and literal of each assignment to `name`. The literal is empty for a computed or local value."""
    assignment = (
        rf"[\w \t<>\[\]?]{{0,80}}?\b{re.escape(name)}\b(?: ?: ?[\w\[\]<>.&' ]{{1,40}}?| \w+)?\s*:?=(?![=>~])\s*"
    )
    macro = rf"\s*#\s*define {re.escape(name)}\s+"
    for number, line in enumerate(code.split("\n"), 1):
        if name in line and len(line) < 400 and (match := re.match(assignment, line) or re.match(macro, line)):
            literal = re.match(rf"{LITERAL}(?:\.freeze| as const)?\s*[;,]?\s*(?:#|//|/\*|$)", line[match.end() :])
            is_local = name[0].islower() and line[0] in " \t"
            yield number, literal[1] if literal and not is_local else ""
