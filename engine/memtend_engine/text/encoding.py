"""UTF-8 to text with `\\n` endings, and back with the file's own byte order mark and endings."""

import codecs
import json
from typing import Any

from memtend_engine.text.diff import merge_text, opcodes

_ASCII = bytes(range(128))


class NotText(ValueError):
    """The message says why the bytes cannot be read as text."""


def decode(raw: bytes) -> str:
    if b"\0" in raw:
        raise NotText("it holds UTF-16 or binary data, not UTF-8 text")
    try:
        text = raw.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise NotText(f"it is not valid UTF-8 (byte {error.start:,})") from None
    if "\r" not in text:
        return text
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def encode_like(raw: bytes, text: str) -> bytes:
    """`text` saved as the UTF-8 in `raw` was."""
    mark = codecs.BOM_UTF8 if raw.startswith(codecs.BOM_UTF8) else b""
    return mark + (_with_endings_of(raw.decode("utf-8-sig"), text) if b"\r" in raw else text).encode()


def readings(raw: bytes) -> dict[str, str]:
    """By encoding, each text that the bytes may hold. It is for finding secrets, where a wrong guess would miss one."""
    try:
        return {"utf-8": decode(raw)}
    except NotText:
        encodings = ("utf-8", "cp1252", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
        return {encoding: raw.decode(encoding, "replace").replace("\r\n", "\n") for encoding in encodings}


def _with_endings_of(original: str, text: str) -> str:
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
    """Like `merge_text`, saved with the mark and line endings of `theirs`."""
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
