"""Passwords and keys that have no shape of their own, and are known by the words or the command around them."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.encoding import ascii_lowered, beyond_ascii

PLACEHOLDER = (
    r"(?i)x{4}|\*{3}|\.{3}|example|your|change.?(?:me|it)|placeholder|dummy|fake|redacted|sample"
    r"|^[$<{%\[(/~]|[(\[]|\$\{|://|^(?:my|test)?[_-]?(?:pass(?:word)?|secret|token|pwd|pw)(?:123\d*)?$"
    r"|^(?:(?:my|the|an?|new|old|some|strong|secure)[_-]?){1,3}password(?:[_-]?here|1|123\d*)?!?$"
)
_IDENTIFIER = r"[A-Za-z_][a-z_]*(?:[./-]\w+)+|[A-Z]+(?:_[A-Z0-9]+)+|[a-z]+\d*(?:_[a-z0-9]+)+"
# What code declares a password to be: `Omit<User`, `Uint8Array`, `string|null`, `std::string`, `String!`.
_TYPE = (
    r"[&*]?(?:[A-Za-z_]+(?:\.|::))*(?:[A-Za-z_]{3,}<[&*]?[A-Za-z_][\w.:<>&|]*|[A-Za-z_]+::[A-Za-z_]+"
    r"|(?:Big)?(?:Uint|Int|Float)\d+Array|(?:[A-Z][a-z]+)*(?:[Ss]tring|Str|[Bb]ytes|Text))(?:\|[A-Za-z]+)*[?!>]*"
)
_CODE = r"--[a-z\d-]+|\w{1,20}(?:\.[A-Za-z_]{1,24})+"
# What prose says about a password: a size, a method, a date, a place or a link.
_DESCRIPTION = (
    r"(?i)(?:base|sha|md|aes|utf|argon|pbkdf|rsa|ed|oauth|saml|tls|fido|k|s|v|es|hs|rs)-?\d+(?:id|[a-z])?(?:[-.+/].*)?"
    r"|[\d.,/+:%#-]+(?:[a-z]{1,2}|-?[a-z]*(?:char|digit|byte|bit|day|password)\w*.*|-[a-z-]+)?"
    r"|.*(?:/.*/|\.[a-z]{2,4}(?::\d+)?$|=.).*|[-@#.].*"
)
_VALUE = r"([!#-&(-+\--:<-_a-~]{6,200}+)"
_QUOTE = r"""([`"']?)"""
_ASSIGNED = r"""[*"'`]{0,3}(?: ?[:=：]| is(?= [`"']| \w{1,40}+[!#$%&@]))[ *]{0,4}""" + _QUOTE + _VALUE
_STATED = (
    r"(?:(?: (?:for|of|on|to)(?: [^\s:]{1,40}){1,4}?)?(?: is(?: now| still)?:?|:| set to| ->| →| [—–-]| \|))? +\**"
    + _QUOTE
    + _VALUE
)
LABELLED = ("password", "key or token")
"""The kinds of secret that are found here."""
_COLUMN = lazy_pattern(r"(?m)^(\|.*?)?\| *\**password\** *\|.*\n\|[-:| ]+\n((?:\|.*\n?)+)")
_LOGIN_NEARBY = lazy_pattern(r"\b(?:user(?:name)?|login|log in|account|admin|root|ssh|wi-?fi|ssid|creds?)\b")


class Need(Enum):
    """What a value must be like, which depends on how surely its label names a secret."""

    PASSWORD = auto()
    MIXED = auto()
    MIXED_BY_A_LOGIN = auto()
    KEY = auto()


class _Form(NamedTuple):
    """`cue` clears most texts without a pattern. The pattern starts with it, and ends in a quote and a value."""

    cue: str
    rest: str
    need: Need


def _word(cue: str) -> str:
    return f"(?<![a-z]{cue})"


_SHORT_OPTION = lazy_pattern("-(?:[pau]|-user)(?<![a-z]-.)")
_COMMANDS = {
    "sshpass": "-p ?",
    "mysql": "-p",
    "mariadb": "-p",
    "mongo": "-p ",
    "docker login": "-p ",
    "redis-cli": "-a ",
    "curl": r"""(?:-u|--user) ["']?[\w.@-]{1,60}:""",
}
# Only ASCII is lowered, so the Russian word stands without its first letter.
_OTHER_LANGUAGES = ("密码", "密碼", "パスワード", "비밀번호", "ароль", "contraseña", "senha", "mot de passe")
_FORMS = (
    _Form("pass", f"(?:word|wort|wd|phrase){_ASSIGNED}", Need.PASSWORD),
    _Form("pwd", _ASSIGNED, Need.PASSWORD),
    *(_Form(word, _ASSIGNED, Need.PASSWORD) for word in _OTHER_LANGUAGES),
    _Form("secret", f"(?:_access)?(?:_key)?{_ASSIGNED}", Need.KEY),
    _Form("token", _ASSIGNED, Need.KEY),
    _Form("key", f"(?:(?<=apikey)|(?<=api[ _-]key)|(?<=accesskey)|(?<=access[ _-]key)){_ASSIGNED}", Need.KEY),
    _Form("pass", rf"(?:word|phrase|code)\**{_STATED}", Need.MIXED),
    _Form("pass", rf"{_word('pass')}={_QUOTE}{_VALUE}", Need.MIXED),
    _Form("pass", rf"{_word('pass')}(?:{_STATED}| = {_QUOTE}{_VALUE})", Need.MIXED_BY_A_LOGIN),
    _Form("pw", rf"{_word('pw')}(?:{_STATED}|={_QUOTE}{_VALUE})", Need.MIXED),
    *(
        _Form(
            label, rf"\w{{0,7}}\**(?::| is| with| as)\** +`?[\w.@+-]{{2,60}}`?(?: / |/|:){_QUOTE}{_VALUE}", Need.MIXED
        )
        for label in ("login", "log in", "cred")
    ),
    _Form(" --", rf"(?:token|api-key|secret|client-secret) {_QUOTE}{_VALUE}", Need.KEY),
    _Form("pass", rf"(?:(?<=--pass)|(?<=requirepass)) {_QUOTE}{_VALUE}", Need.MIXED),
    *(
        _Form(name, rf"[^\n`|;]{{0,160}}? {option}{_QUOTE}{_VALUE}", Need.PASSWORD)
        for name, option in _COMMANDS.items()
    ),
    _Form("echo ", rf"""{_QUOTE}{_VALUE}["']? ?\| ?sudo -s""", Need.PASSWORD),
)
_FORMS_BY_CUE = {
    cue: [form for form in _FORMS if form.cue == cue] for cue in dict.fromkeys(form.cue for form in _FORMS)
}


def labelled_secrets(text: str) -> Iterator[tuple[str, int, int]]:
    """The kind, start and end of each."""
    lowered, rare = ascii_lowered(text), beyond_ascii(text)
    if "password" in lowered and "|" in lowered:
        yield from _in_columns(text, lowered)
    has_option = _SHORT_OPTION.search(lowered)
    for cue, forms in _FORMS_BY_CUE.items():
        if (cue[0] > "z" and cue not in rare) or (cue in _COMMANDS and not has_option):
            continue
        if (at := lowered.find(cue)) < 0 or not (first := _any_form(cue).search(lowered, at)):
            continue
        for form in forms:
            for match in re.compile(cue + form.rest).finditer(lowered, first.start()):
                last = match.lastindex or 0
                start, end = match.span(last)
                value = text[start:end] if match[last - 1] else text[start:end].rstrip(".:)*|")
                before = lowered[max(match.start() - 80, 0) : match.start()].rpartition("\n")[2]
                if _is_real(form.need, value, before):
                    yield "key or token" if form.need is Need.KEY else "password", start, start + len(value)


def _in_columns(text: str, lowered: str) -> Iterator[tuple[str, int, int]]:
    """The cells of a table's Password column."""
    for table in _COLUMN.finditer(lowered):
        cells = re.compile(rf"(?m)^(?:\|[^|\n]*){{{(table[1] or '').count('|')}}}\| *`?{_VALUE}`? *\|")
        for cell in cells.finditer(text, *table.span(2)):
            if _is_real(Need.MIXED, cell[1], ""):
                yield "password", *cell.span(1)


@cache
def _any_form(cue: str) -> re.Pattern[str]:
    return re.compile(f"{cue}(?:{'|'.join(form.rest for form in _FORMS_BY_CUE[cue])})")


def _is_real(need: Need, value: str, before: str) -> bool:
    has_digit = any(c.isdigit() for c in value)
    if need is not Need.PASSWORD and not has_digit:
        return False
    if len(value) < 6 or variety(value) < 2 or re.search(PLACEHOLDER, value) or re.fullmatch(_IDENTIFIER, value):
        return False
    if re.fullmatch(_TYPE, value):
        return False
    if need is Need.KEY:
        return len(value) >= 16 and len(set(value)) > 8 and not re.fullmatch(_CODE, value)
    if need is Need.PASSWORD:
        return has_digit or variety(value) >= 3
    if need is Need.MIXED_BY_A_LOGIN and not _LOGIN_NEARBY.search(before):
        return False
    return not re.fullmatch(_DESCRIPTION, value)


def variety(value: str) -> int:
    return sum(bool(re.search(kind, value)) for kind in ("[a-z]", "[A-Z]", "[0-9]", "[^a-zA-Z0-9]"))
