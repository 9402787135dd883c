"""Keys, tokens and passwords, found by their shape; and text made safe to show, without them or terminal escapes."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.invisible import marked
from memtend_engine.text.lines import splice
from memtend_engine.text.passwords import PLACEHOLDER, labelled_secrets, variety

MASK = "∗"
"""Stands for one character of a secret. Unlike `*`, it means nothing to Markdown or YAML."""

_PREFIXES = ("gsk_", "whsec_", "sbp_", "dop_v1_", "lin_api_", "xai-", "tskey-", "GOCSPX-")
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
    ("Telegram bot token", (":AA",), r"(?:bot)?(\d{8,11}:AA[\w-]{32,35})"),
    ("Discord bot token", (".G", ".X", ".Y", ".Z"), r"[MNO][\w-]{23,27}\.[GXYZ][\w-]{5}\.[\w-]{27,40}"),
    ("Discord webhook", ("/api/webhooks/",), r"discord(?:app)?\.com/api/webhooks/\d{17,20}/([\w-]{60,})"),
    ("SendGrid key", ("SG.",), r"SG\.[\w-]{22}\.[\w-]{43}"),
    ("API key", _PREFIXES, rf"(?:{'|'.join(_PREFIXES)})(?=[\w-]{{0,60}}\d)[\w-]{{0,30}}?[A-Za-z0-9]{{24}}[\w-]*"),
    ("login", (": Basic ",), r"Authorization: Basic ([A-Za-z0-9+/]{16,}=*)"),
    ("signed token", ("eyJ",), r"eyJ[\w-]{10,2000}+\.eyJ[\w-]{10,4000}+\.[\w-]{16,}"),
    ("bearer token", ("Bearer ",), r"Bearer ((?=[\w.~+/-]{0,200}\d)[\w.~+/-]{24,}=*)"),
)
# A search that starts at one rare character is several times quicker than one for each cue.
_ANY_CUE = tuple(
    lazy_pattern(pattern)
    for pattern in (
        "_(?:(?<=gh[pousr]_)|(?<=hf_)|(?<=npm_)|(?<=gsk_)|(?<=whsec_)|(?<=sbp_)|(?<=dop_)|(?<=lin_)|live_|pat_)",
        "-(?:(?<=sk-)|(?<=glpat-)|(?<=xox.-)|(?<=xai-)|(?<=tskey-)|(?<=SPX-)|AgE)",
        "A(?:[KS]IA|Iza|(?<=:A)A)",
        r"\.(?:(?<=SG\.)|[GXYZ][\w-]{5}\.)",
        "J(?<=eyJ)",
        "B(?:earer |asic (?<=: Basic ))",
        "/(?:services|webhooks)/",
    )
)
# Its lines may be quoted, removed in a diff, or joined by escaped line breaks as in JSON.
_KEY_BREAK = r"(?:\n-(?!-)|[\s>]|\\[rn])*+"
_PRIVATE_KEY = (
    rf"-----BEGIN [A-Z ]{{0,30}}PRIVATE KEY[A-Z ]{{0,8}}-----{_KEY_BREAK}(?:[\w-]+: [^\n]*+{_KEY_BREAK}){{0,3}}"
    rf"((?:[A-Za-z0-9+/=]{{16,}}+{_KEY_BREAK})++[\w+/=]*)"
)
_IN_ADDRESS = r"://[^\s:/@]{0,64}:([^\s/@]{4,128})@([\w.-]*)"
_CONTAINERS = (dict, list, tuple)
_LOCAL_HOSTS = ("localhost", "127.0.0.1", "example.com", "host", "db", "postgres")
# C0 but tab and newline, DEL, C1, line separators, direction overrides, and undecodable file name bytes.
_CONTROL = lazy_pattern("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def find_secrets(text: str) -> list[Secret]:
    found = [*_tokens(text), *map(Secret._make, labelled_secrets(text))]
    if "PRIVATE KEY" in text:
        found += [Secret("private key", *match.span(1)) for match in re.finditer(_PRIVATE_KEY, text)]
    if "@" in text and "://" in text:
        found += [
            Secret("password", *match.span(1))
            for match in re.finditer(_IN_ADDRESS, text)
            if MASK not in match[1] and not re.search(PLACEHOLDER, match[1])
            if match[2] not in _LOCAL_HOSTS or variety(match[1]) > 2
        ]
    return distinct(found)


def may_gain_secret(edited: str, new_lines: Iterable[str]) -> bool:
    """Whether an edit of a text without secrets can have brought one. Only a key and a table's column span lines."""
    if "PRIVATE KEY" in edited or ("|" in edited and "password" in edited.lower()):
        return True
    return bool(find_secrets("\n".join(new_lines)))


def distinct(found: list[Secret]) -> list[Secret]:
    """In order, with those that overlap joined."""
    apart: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if not apart or secret.start >= apart[-1].end:
            apart.append(secret)
        elif secret.end > apart[-1].end:
            apart[-1] = apart[-1]._replace(end=secret.end)
    return apart


def _tokens(text: str) -> Iterator[Secret]:
    for start, end in _cued_lines(text):
        line = text[start:end]
        for kind, cues, pattern in _TOKENS:
            if any(cue in line for cue in cues):
                for match in re.finditer(rf"(?<![A-Za-z0-9]){pattern}", line):
                    if len(set(match[0])) > 10 and not re.search("(?i)example|x{6}|your", match[0]):
                        first, last = match.span(match.lastindex or 0)
                        yield Secret(kind, start + first, start + last)


def _cued_lines(text: str) -> set[tuple[int, int]]:
    lines = set()
    for cue in _ANY_CUE:
        end = 0
        while hit := cue.search(text, end):
            end = len(text) if (end := text.find("\n", hit.end())) < 0 else end
            lines.add((text.rfind("\n", 0, hit.start()) + 1, end))
    return lines


def mask(value: str) -> str:
    """As long as `value`, so that columns still line up. A long token keeps its telltale prefix."""
    shown = 4 if len(value) >= 20 else 0
    return value[:shown] + re.sub(r"\S", MASK, value[shown:])


def mask_secrets(text: str, known: Collection[str] = ()) -> str:
    """`known` are secrets from elsewhere, which may stand here without their label."""
    return with_masks(text, find_secrets(text), known)


def with_masks(text: str, secrets: list[Secret], known: Collection[str] = ()) -> str:
    """A password is known only by its label, so one that no word could be is also masked where it is repeated."""
    if not secrets and not known:
        return text
    values = {*known, *values_of(text, secrets)}
    repeats = (
        found for value in values if len(value) >= 8 and not value.isalpha() for found in repeats_of(value, text)
    )
    return splice(text, [(s.start, s.end, mask(text[s.start : s.end])) for s in distinct([*secrets, *repeats])])


def repeats_of(value: str, text: str) -> list[Secret]:
    places = re.finditer(rf"(?<![A-Za-z0-9]){re.escape(value)}(?![A-Za-z0-9])", text) if value in text else ()
    return [Secret("password", *place.span()) for place in places]


def is_unmistakable(value: str) -> bool:
    """No word or name could be this."""
    return len(value) >= 20 or (len(value) >= 8 and bool(re.search(r"\d", value)) and value != value.lower())


def values_of(text: str, secrets: Iterable[Secret]) -> set[str]:
    return {text[secret.start : secret.end].rstrip() for secret in secrets}


def masked_data(value: Any) -> Any:
    """Plain data, as for JSON, with each of its texts masked."""
    # One search of all its texts is far quicker than one for each, and nearly always clears them.
    return _masked(value) if find_secrets("\n\0\n".join(set(_texts(value)))) else value


def _texts(value: Any) -> Iterator[str]:
    waiting = [value]
    for item in waiting:
        if isinstance(item, str):
            yield item
        elif isinstance(item, _CONTAINERS):
            waiting += item.values() if isinstance(item, dict) else item


def _masked(value: Any) -> Any:
    if isinstance(value, str):
        return _masked_text(value)
    if isinstance(value, dict):
        return {key: _masked(item) for key, item in value.items()}
    return [_masked(item) for item in value] if isinstance(value, _CONTAINERS) else value


_masked_text = lru_cache(maxsize=20_000)(mask_secrets)


def visible(text: str) -> str:
    """One character for one, so that positions hold."""
    return _CONTROL.sub(lambda match: chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd", text)


def shown(text: str, known: Collection[str] = ()) -> str:
    return visible(marked(mask_secrets(text, known)))
