"""Names and short phrases made from a user's text."""

import re
import unicodedata
from hashlib import blake2b

from memtend_engine.memo import lazy_pattern

_KEBAB = lazy_pattern(r"[a-z0-9]++(?:-[a-z0-9]++)*+")
_SEPARATORS = lazy_pattern(r"[\W_]+")
_NAME_BYTES = 120


def plainly_typed(text: str) -> str:
    """Without what an editor changes by itself: curled quotes, and how an accent is stored."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text).replace("‘", "'").replace("’", "'").replace("“", '"').replace("”", '"')


def fold(text: str) -> str:
    """The form in which names are compared: case, separators and Unicode spelling do not count."""
    if _KEBAB.fullmatch(text):
        return text
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    return _SEPARATORS.sub("-", text.casefold()).strip("-")


def slug(text: str, most_words: int = 8) -> str:
    """A kebab-case file name, in the text's own script. Empty if the text has no letter or digit."""
    if len(text) <= _NAME_BYTES and text.count("-") < most_words and _KEBAB.fullmatch(text):
        return text
    kept = (c if c.isalnum() or unicodedata.category(c)[0] == "M" else " " for c in text.replace("'", ""))
    words = unicodedata.normalize("NFC", "".join(kept)).lower().split()[:most_words]
    return "-".join(words).encode()[:_NAME_BYTES].decode(errors="ignore").strip("-")


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters on one line, cut at a word and marked where it was cut."""
    line = " ".join(text.split())
    if len(line) <= limit:
        return line
    cut = line[: limit - 1]
    if " " in cut[limit // 2 :] and line[limit - 1] != " ":
        cut = cut[: cut.rindex(" ")]
    for mark in ("`", "**"):
        if cut.count(mark) % 2:
            cut = "".join(cut.rsplit(mark, 1))
    return cut.rstrip(" ,;:—–-(") + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    if number != 1:
        noun = plural or (noun[:-1] + "ies" if re.search("[^aeiou]y$", noun) else noun + "s")
    return f"{number:,} {noun}"


def listed(names: list[str], most: int = 3) -> str:
    """`a, b and c`, or `a, b, c and 4 more`."""
    shown = names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most:,} more"]
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def estimate_tokens(text: str) -> int:
    """About four bytes of UTF-8 to a token, which holds roughly across scripts."""
    return (len(text.encode(errors="replace")) + 3) // 4


def quoted(text: str) -> str:
    return f"“{shorten(text, 44)}”"


def digest(*parts: str, size: int = 6) -> str:
    return blake2b("\0".join(parts).encode(errors="backslashreplace"), digest_size=size).hexdigest()
