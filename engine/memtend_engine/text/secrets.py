"""Keys, tokens and passwords, found by their shape; and text made safe to show, without them or terminal escapes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.text.lines import splice

# Each shape has literal cues, so that most texts are cleared without running a pattern.
_TOKENS = (
    ("GitHub token", ("ghp_", "gho_", "ghs_", "ghu_", "ghr_"), r"gh[pousr]_[A-Za-z0-9]{30,}"),
    ("GitHub token", ("github_pat_",), r"github_pat_\w{40,}"),
    ("GitLab token", ("glpat-",), r"glpat-[\w-]{20,}"),
    ("API key", ("sk-",), r"sk-(?:(?:ant|proj|or|svcacct)-[\w-]{30,}|[A-Za-z0-9]{32,})"),
    ("Stripe key", ("k_live_",), r"[sr]k_live_[A-Za-z0-9]{16,}"),
    ("AWS access key", ("AKIA", "ASIA"), r"A[KS]IA[A-Z0-9]{16}\b"),
    ("Google API key", ("AIza",), r"AIza[\w-]{35}"),
    ("Slack token", ("xox",), r"xox[abeprs]-[\w-]{20,}"),
    ("Slack webhook", ("hooks.slack",), r"hooks\.slack\.com/services/(\w+/\w+/\w{20,})"),
    ("access token", ("hf_", "npm_"), r"(?:hf|npm)_[A-Za-z0-9]{34,}"),
    ("package token", ("pypi-AgE",), r"pypi-AgE[\w-]{40,}"),
    ("signed token", ("eyJ",), r"eyJ[\w-]{10,2000}+\.eyJ[\w-]{10,4000}+\.[\w-]{16,}"),
    ("bearer token", ("Bearer ",), r"Bearer ((?=[\w.~+/-]{0,200}\d)[\w.~+/-]{24,}=*)"),
)
# A search that starts at one rare character is several times quicker than one for each cue.
_ANY_CUE = tuple(
    re.compile(pattern)
    for pattern in (
        "_(?:(?<=gh[pousr]_)|(?<=hf_)|(?<=npm_)|live_|pat_)",
        "-(?:(?<=sk-)|(?<=glpat-)|(?<=xox.-)|AgE)",
        "A(?:[KS]IA|Iza)",
        "J(?<=eyJ)",
        "Bearer ",
        "/services/",
    )
)
_PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,8}-----\s*((?:[A-Za-z0-9+/=]{16,}+\s*+)++[\w+/=]*)"
_IN_ADDRESS = r"://[^\s:/@]{0,64}:([^\s/@]{4,128})@([\w.-]*)"
# A pattern that starts with a literal is searched many times faster than one with alternatives.
_LABELS = (
    ("password", "pass", "(?:word|wd|phrase)"),
    ("password", "pwd", ""),
    ("password", "密码", ""),
    ("password", "パスワード", ""),
    ("key or token", "secret", "(?:_access)?(?:_key)?"),
    ("key or token", "token", ""),
    ("key or token", "key", "(?:(?<=apikey)|(?<=api[ _-]key)|(?<=accesskey)|(?<=access[ _-]key))"),
)
_ASSIGNED = (
    r"""[*"'`]{0,3}(?: ?[:=：]| is(?= [`"']| \w{1,40}+[!#$%&@]))[ *]{0,4}([`"']?)([!#-&(-+\--:<-_a-~]{6,200}+)"""
)
_PLACEHOLDER = (
    r"(?i)x{4}|\*{3}|\.{3}|example|your|change.?(?:me|it)|placeholder|dummy|fake|redacted|sample"
    r"|^[$<{%\[(/~]|[(\[]|\$\{|://|^(?:my|test)?[_-]?(?:pass(?:word)?|secret|token|pwd|pw)(?:123\d*)?$"
)
_IDENTIFIER = r"[A-Za-z_][a-z_]*(?:[./-]\w+)+|[A-Z]+(?:_[A-Z0-9]+)+|[a-z]+\d*(?:_[a-z0-9]+)+"
_LOCAL_HOSTS = ("localhost", "127.0.0.1", "example.com", "host", "db", "postgres")
# C0 but tab and newline, DEL, C1, line separators, direction overrides, and undecodable file name bytes.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def find_secrets(text: str) -> list[Secret]:
    found = [*_tokens(text), *_assigned(text)]
    if "PRIVATE KEY" in text:
        found += [Secret("private key", *match.span(1)) for match in re.finditer(_PRIVATE_KEY, text)]
    if "@" in text and "://" in text:
        found += [
            Secret("password", *match.span(1))
            for match in re.finditer(_IN_ADDRESS, text)
            if not re.search(_PLACEHOLDER, match[1]) and (match[2] not in _LOCAL_HOSTS or _variety(match[1]) > 2)
        ]
    distinct: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if not distinct or secret.start >= distinct[-1].end:
            distinct.append(secret)
    return distinct


def _tokens(text: str) -> Iterator[Secret]:
    if not any(cue.search(text) for cue in _ANY_CUE):
        return
    for kind, cues, pattern in _TOKENS:
        if any(cue in text for cue in cues):
            for match in re.finditer(rf"(?<![A-Za-z0-9]){pattern}", text):
                if len(set(match[0])) > 10 and not re.search("(?i)example|x{6}|your", match[0]):
                    yield Secret(kind, *match.span(match.lastindex or 0))


def _assigned(text: str) -> Iterator[Secret]:
    # İ is the one letter that lowers to two, which would shift the offsets.
    lowered = text.replace("İ", "I").lower()
    for kind, cue, rest in _LABELS:
        if cue in lowered:
            for match in re.finditer(cue + rest + _ASSIGNED, lowered):
                value = text[match.start(2) : match.end(2)]
                value = value if match[1] else value.rstrip(".:)*|")
                if _is_real(kind, value):
                    yield Secret(kind, match.start(2), match.start(2) + len(value))


def _is_real(kind: str, value: str) -> bool:
    if re.search(_PLACEHOLDER, value) or re.fullmatch(_IDENTIFIER, value):
        return False
    has_digit, variety = any(c.isdigit() for c in value), _variety(value)
    if kind == "password":
        return len(value) >= 6 and variety >= 2 and (has_digit or variety >= 3)
    return len(value) >= 16 and has_digit and variety >= 2 and len(set(value)) > 8


def _variety(value: str) -> int:
    return sum(bool(re.search(kind, value)) for kind in ("[a-z]", "[A-Z]", "[0-9]", "[^a-zA-Z0-9]"))


def mask(value: str) -> str:
    """As long as `value`, so that columns still line up. A long token keeps its telltale prefix."""
    shown = 4 if len(value) >= 20 else 0
    return value[:shown] + re.sub(r"\S", "*", value[shown:])


def mask_secrets(text: str) -> str:
    secrets = find_secrets(text)
    return splice(text, [(s.start, s.end, mask(text[s.start : s.end])) for s in secrets]) if secrets else text


def visible(text: str) -> str:
    """One character for one, so that positions hold."""
    return _CONTROL.sub(lambda match: chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd", text)


def shown(text: str) -> str:
    return visible(mask_secrets(text))
