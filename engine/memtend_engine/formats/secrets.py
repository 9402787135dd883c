"""Keys, tokens and passwords: found by their shape, and masked for display."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.formats.lines import splice


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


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
_CUES = re.compile("|".join(re.escape(cue) for _, cues, _ in _TOKENS for cue in cues))
_PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,8}-----\s*((?:[A-Za-z0-9+/=]{16,}+\s*+)++[\w+/=]*)"
_IN_ADDRESS = r"://[^\s:/@]{0,64}:([^\s/@]{4,128})@([\w.-]*)"
_LABELS = ("pass", "secret", "token", "key", "pwd", "密码", "パスワード")
_ASSIGNED = (
    r"(password|passwd|passphrase|pwd|密码|パスワード|secret(?:_access)?(?:_key)?|token|(?:api|access)[ _-]?key)"
    r"""[*"'`]{0,3}(?: ?[:=：]| is(?= [`"']))[ *]{0,4}([`"']?)([!#-&(-+\--:<-_a-~]{6,200}+)"""
)
_PLACEHOLDER = (
    r"(?i)x{4}|\*{3}|\.{3}|example|your|change.?(?:me|it)|placeholder|dummy|fake|redacted|sample"
    r"|^[$<{%\[(/~]|[(\[]|\$\{|://|^(?:my|test)?[_-]?(?:pass(?:word)?|secret|token|pwd|pw)(?:123\d*)?$"
)
_IDENTIFIER = r"[A-Za-z_][a-z_]*(?:[./-]\w+)+|[A-Z]+(?:_[A-Z0-9]+)+|[a-z]+\d*(?:_[a-z0-9]+)+"
_LOCAL_HOSTS = ("localhost", "127.0.0.1", "example.com", "host", "db", "postgres")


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
    if not _CUES.search(text):
        return
    for kind, cues, pattern in _TOKENS:
        if any(cue in text for cue in cues):
            for match in re.finditer(rf"(?<![A-Za-z0-9]){pattern}", text):
                if len(set(match[0])) > 10 and not re.search("(?i)example|x{6}|your", match[0]):
                    yield Secret(kind, *match.span(match.lastindex or 0))


def _assigned(text: str) -> Iterator[Secret]:
    lowered = text.lower()
    if not any(label in lowered for label in _LABELS):
        return
    # Matching lowered text is several times faster, but only sound while offsets agree.
    matches = re.finditer(_ASSIGNED, lowered) if len(lowered) == len(text) else re.finditer(_ASSIGNED, text, re.I)
    for match in matches:
        value = text[match.start(3) : match.end(3)]
        value = value if match[2] else value.rstrip(".:)*|")
        if re.search(_PLACEHOLDER, value) or re.fullmatch(_IDENTIFIER, value):
            continue
        has_digit = any(c.isdigit() for c in value)
        if match[1].lower().startswith(("p", "密", "パ")):
            if len(value) >= 6 and _variety(value) >= 2 and (has_digit or _variety(value) >= 3):
                yield Secret("password", match.start(3), match.start(3) + len(value))
        elif len(value) >= 16 and has_digit and _variety(value) >= 2 and len(set(value)) > 8:
            yield Secret("key or token", match.start(3), match.start(3) + len(value))


def _variety(value: str) -> int:
    return sum(bool(re.search(kind, value)) for kind in ("[a-z]", "[A-Z]", "[0-9]", "[^a-zA-Z0-9]"))


def mask(value: str) -> str:
    """As long as `value`, so that columns still line up. A long token keeps its telltale prefix."""
    shown = 4 if len(value) >= 20 else 0
    return value[:shown] + re.sub(r"\S", "*", value[shown:])


def mask_secrets(text: str) -> str:
    secrets = find_secrets(text)
    return splice(text, [(s.start, s.end, mask(text[s.start : s.end])) for s in secrets]) if secrets else text
