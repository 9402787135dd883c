"""Bytes to text with `\\n` endings, and back in the file's own encoding and endings."""

import codecs
import json
from functools import lru_cache
from typing import Any

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.diff import merge_text, opcodes

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_ASCII = bytes(range(128))
_ALL_MARKS = tuple(mark for mark, _ in _MARKS)
# Windows-1252 text has lone accented letters. Runs of high bytes are another script or damaged UTF-8.
_NOT_WESTERN = lazy_pattern(rb"[\xc2-\xdf][\x80-\x9f\xa1-\xba\xbc-\xbf]|[\x80-\xff]{4}|\xe2[\x80-\xbf]{2}")


class NotText(ValueError):
    """The message says why the bytes cannot be read as text."""


def decode(raw: bytes) -> str:
    text = _unpack(raw)[2]
    if "\r" not in text:
        return text
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def encoding_of(raw: bytes) -> str:
    return _unpack(raw)[1]


def encode_like(raw: bytes, text: str) -> bytes:
    """`text` saved as `raw` was. Only what an old code page cannot hold turns a file into UTF-8."""
    mark, encoding, original = _unpack(raw)
    text = _with_endings_of(original, text) if b"\r" in raw else text
    try:
        return mark + text.encode(encoding)
    except UnicodeEncodeError:
        if encoding != "cp1252":
            raise
        return text.encode()


# An edit asks about the same bytes several times, and a bulk fix does so for a whole index at each edit.
@lru_cache(maxsize=2)
def _unpack(raw: bytes) -> tuple[bytes, str, str]:
    mark, encoding = b"", "utf-8"
    if raw.startswith(_ALL_MARKS):
        mark, encoding = next(pair for pair in _MARKS if raw.startswith(pair[0]))
    elif b"\0" in raw:
        encoding = _unmarked_utf16(raw)
    try:
        text = raw[len(mark) :].decode(encoding)
    except UnicodeDecodeError as error:
        fault = NotText(f"it is not valid {encoding.upper()} (byte {error.start + len(mark):,})")
        if mark or encoding != "utf-8" or _NOT_WESTERN.search(raw):
            raise fault from None
        try:
            return b"", "cp1252", raw.decode("cp1252")
        except UnicodeDecodeError:
            raise fault from None
    if encoding != "utf-8" and "\0" in text:
        raise NotText("it holds binary data, not UTF-8 text")
    return mark, encoding, text


def _unmarked_utf16(raw: bytes) -> str:
    even, odd = raw[0::2].count(0), raw[1::2].count(0)
    if max(even, odd) > len(raw) // 4 and min(even, odd) <= len(raw) // 50:
        return "utf-16-le" if odd > even else "utf-16-be"
    raise NotText("it holds binary data, not UTF-8 text")


def _with_endings_of(original: str, text: str) -> str:
    if "\r" not in original:
        return text
    feeds, pairs = original.count("\n"), original.count("\r\n")
    if not feeds:
        return text.replace("\n", "\r")
    if pairs in (0, feeds):
        return text.replace("\n", "\r\n") if pairs else text
    return _with_mixed_endings(original, text, "\r\n" if pairs * 2 > feeds else "\n")


def _with_mixed_endings(original: str, text: str, usual: str) -> str:
    *old, _ = original.split("\n")
    *new, tail = text.split("\n")
    endings = [usual] * len(new)
    for _, start, end, new_start, new_end in opcodes([line.removesuffix("\r") for line in old], new):
        for source, target in zip(range(start, end), range(new_start, new_end), strict=False):
            endings[target] = "\r\n" if old[source].endswith("\r") else "\n"
    return "".join(line + ending for line, ending in zip(new, endings, strict=True)) + tail


def merge_bytes(base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """Like `merge_text`, saved in the encoding and line endings of `theirs`."""
    try:
        merged = merge_text(decode(base), decode(ours), decode(theirs))
    except NotText:
        return None
    return None if merged is None else encode_like(theirs, merged)


def beyond_ascii(text: str) -> str:
    """Only the other characters, in order: a far shorter text to search for a rare one."""
    return text.encode(errors="ignore").translate(None, _ASCII).decode()


def ascii_lowered(text: str) -> str:
    """Several times quicker than `lower` on a text with one curly quote, and every offset holds."""
    return text.lower() if text.isascii() else text.encode(errors="replace").lower().decode()


def json_object(text: str | bytes) -> dict[str, Any]:
    try:
        values = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return values if isinstance(values, dict) else {}
