"""UTF-8 that was read in a Western code page and saved again, and UTF-8 with a few bytes of something else."""

from contextlib import suppress
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.encoding import beyond_ascii

_AS_WESTERN = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0x100)}
_AS_BYTES = {ord(character): byte for byte, character in _AS_WESTERN.items()}
_TAIL = "[\x80-\xbf" + "".join(_AS_WESTERN[byte] for byte in range(0x80, 0xA0)) + "]"
_SEQUENCES = lazy_pattern(f"(?:[\xc2-\xdf]{_TAIL}|[\xe0-\xef]{_TAIL}{{2}}|[\xf0-\xf4]{_TAIL}{{3}})+")
_CLOSING_MARKS = "”’»…—–“®™"
_STRAY = lazy_pattern("[\0\udc80-\udcff]+")
_FEW_STRAYS = 4


class Garbled(NamedTuple):
    start: int
    end: int
    meant: str


class Mended(NamedTuple):
    """`is_certain` when each stray byte is a Windows-1252 character. `line` holds the first of the `strays`."""

    text: str
    line: int
    strays: int
    is_certain: bool


def find_mojibake(text: str) -> list[Garbled]:
    if text.isascii() or not _SEQUENCES.search(beyond_ascii(text)):
        return []
    found = [Garbled(*m.span(), meant) for m in _SEQUENCES.finditer(text) if (meant := _meant(m[0])) != m[0]]
    # A word that ends in an accented letter, before a closing quote, can be valid UTF-8 by chance.
    sure = [garbled for garbled in found if _is_sure(text, garbled)]
    return found if len(sure) * 2 >= len(found) else sure


def _meant(written: str) -> str:
    try:
        meant = written.translate(_AS_BYTES).encode("latin-1").decode()
    except UnicodeError:
        return written
    return _meant(meant) if _SEQUENCES.fullmatch(meant) else meant


def _is_sure(text: str, garbled: Garbled) -> bool:
    lead, second = text[garbled.start], text[garbled.start + 1]
    if lead in "ÂÃÄÅ":
        before, after = text[max(garbled.start - 1, 0) : garbled.start], text[garbled.end : garbled.end + 1]
        ends_a_word = (
            before.isupper() and (second == "\xa0" or not after.isalpha()) and second in _CLOSING_MARKS + "\xa0"
        )
        return not ends_a_word and (lead in "ÂÃ" or before.islower() or after.islower())
    return lead in "âðï" or len(garbled.meant) > 1


def mend_bytes(raw: bytes) -> Mended | None:
    """None unless the bytes are UTF-8 text but for a few strays. A file in another encoding has them all over."""
    text = raw.decode("utf-8", "surrogateescape")
    strays = list(_STRAY.finditer(text))
    good = _STRAY.sub("", text)
    if not strays or not good.strip() or len(strays) > max(_FEW_STRAYS, len(beyond_ascii(good))):
        return None
    count = sum(len(stray[0].replace("\0", "")) for stray in strays)
    if count * 4 > len(good) or any(len(stray[0].strip("\0")) > 3 for stray in strays):
        return None
    readings = [_reading(stray[0], at_end=stray.end() == len(text)) for stray in strays]
    each = iter(readings)
    mended = _STRAY.sub(lambda _: next(each), text)
    line = text.count("\n", 0, strays[0].start()) + 1
    return Mended(mended, line, sum(len(stray[0]) for stray in strays), "\ufffd" not in "".join(readings))


def _reading(stray: str, *, at_end: bool) -> str:
    """Several bytes in a row, or one that ends the file, are more likely what is left of a character cut in two."""
    raw = stray.replace("\0", "").encode("utf-8", "surrogateescape")
    if not raw or raw[0] < 0xC2 or (len(raw) == 1 and not at_end and raw[0] < 0xFE):
        with suppress(UnicodeDecodeError):
            return raw.decode("cp1252")
    return "\ufffd"
