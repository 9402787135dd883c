"""Names and short phrases made from a user's text."""

import re
import unicodedata

from memtend_engine.text.code import without_blocks

_KEBAB = re.compile(r"[a-z0-9]++(?:-[a-z0-9]++)*+")
_SEPARATORS = re.compile(r"[\W_]+")
_SENTENCE_END = re.compile(r"(?<=[^\s.]{2}[.!?])\s+(?=[^a-z])|(?<=[。！？])")
_LIST_MARKER = re.compile(r"^\s*(?:[-*+>]|#{1,6}|\d+[.)])\s+")
_HEADING_LINE = re.compile(r"(?m)^#.*")
_BARE_LABEL = re.compile(r"(?m)^\*\*[^*\n]{1,30}(?::\*\*|\*\*:)[ \t]*$")
_WRAP = re.compile(r"(?<=[^\s:|])[ \t]?\n[ \t]{0,8}(?=[a-z(])")
_NAME_BYTES = 120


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


def first_sentence(text: str) -> str:
    """The opening statement of a body, preferring prose to a heading."""
    lines = [line for line in text[:4000].split("\n") if any(c.isalnum() for c in line)]
    prose = [line for line in lines if not line.lstrip().startswith(("#", "<!--", "```", "|"))] or lines
    if not prose:
        return ""
    return _SENTENCE_END.split(_LIST_MARKER.sub("", prose[0]).replace("**", ""), maxsplit=1)[0].strip()


def opening(text: str) -> str:
    """The first sentence as a summary: whole where it is wrapped, and never code or a bare label."""
    prose = _BARE_LABEL.sub("", without_blocks(text[:4000]))
    paragraphs = _HEADING_LINE.sub(r"\g<0>\n", prose)
    return first_sentence(_WRAP.sub(" ", paragraphs))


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
