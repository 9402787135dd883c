"""Text as the stems that it is compared by, in any script."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain
from sys import intern

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.scripts import (
    FIRST_UNSPACED,
    LATIN_FUNCTION_WORDS,
    UNSPACED,
    spaced_stems,
    unspaced_stems,
    without_accents,
)

_COMMON = """a about after again all also always am an and any are aren as at be because been before being both but by
can cannot could d did didn do does doesn doing don each either else etc even ever every for from had has have he her
here him his how i if in instead into is isn it its itself just ll m may md me might more most much must my neither
never no nor not now of on once one only onto or other our own per please rather re s same shall she should shouldn
since so some still such t than that the their them then there these they this those though through thus to too until
upon us use used uses using ve very via was wasn we were what when whenever where whether which while who whose why
will with within without won would yet you your"""
_STOP_WORDS = frozenset((*_COMMON.split(), *LATIN_FUNCTION_WORDS))
# Every byte but letters, digits, `_` and those of other scripts ends a token.
_SPACED = bytes(byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else 32 for byte in range(256))
_SPACED_BY_LINE = _SPACED[:10] + b"\n" + _SPACED[11:]
_PARTS = lazy_pattern(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_ENDINGS = ("ation", "ating", "ated", "ment", "ness", "ate", "ing", "ion", "ed", "ly", "e")
_LONGEST_STEM = 7
_MOST_CACHED = 300_000


def stem(word: str) -> str:
    """Crude on purpose: English endings go, and the cut at a fixed length serves other languages."""
    if not word.isalpha():
        return word
    if len(word) > 3 and word[-1] == "s" and word[-2] not in "su":
        word = word[:-3] + "y" if word.endswith("ies") else word[:-1]
    if word.endswith(_ENDINGS):
        for ending in _ENDINGS:
            if word.endswith(ending, 3):
                word = word[: -len(ending)]
                break
    if len(word) > 3 and word[-1] == word[-2]:
        word = word[:-1]
    return word.removesuffix("y" if len(word) > 4 else "")[:_LONGEST_STEM]


def _ascii_terms(token: str) -> Iterator[str]:
    parts = _PARTS.findall(token)
    if len(parts) > 1:
        yield token.lower()
    yield from (stem(word) for word in map(str.lower, parts) if word not in _STOP_WORDS)


def _token_terms(token: str) -> Iterator[str]:
    letters = (c if c == "_" or (unicodedata.category(c)[0] in "LMN" and c != "\ufe0f") else " " for c in token)
    text = "".join(letters)
    has_unspaced = max(text, default="") >= FIRST_UNSPACED
    for word in map(without_accents, (re.sub(UNSPACED, r" \1 ", text) if has_unspaced else text).split()):
        if word.isascii():
            yield from _ascii_terms(word)
        else:
            yield from unspaced_stems(word) if has_unspaced and re.match(UNSPACED, word) else spaced_stems(word)


class _Lexicon(dict[bytes, tuple[str, ...]]):
    """Each distinct token is analysed once, so that a text costs one pass at the speed of C."""

    def __missing__(self, token: bytes) -> tuple[str, ...]:
        if len(self) > _MOST_CACHED:
            self.clear()
        word = token.decode(errors="replace")
        if token.isalpha() and (token.islower() or token.istitle()):
            word = word.lower()
            found: tuple[str, ...] = () if word in _STOP_WORDS else (intern(stem(word)),)
        elif token.isdigit():
            found = (word,)
        elif (
            token.islower()
            and token.replace(b"_", b"").isalpha()
            and len(parts := token.split(b"_")) > 1
            and all(parts)
        ):
            found = (word, *chain.from_iterable(map(self.__getitem__, parts)))
        else:
            found = tuple(_ascii_terms(word) if word.isascii() else _token_terms(unicodedata.normalize("NFKC", word)))
        self[token] = found
        return found


terms_of_token = _Lexicon().__getitem__


def tokens(text: str) -> list[bytes]:
    return text.encode(errors="replace").translate(_SPACED).split()


def terms_by_line(text: str) -> list[tuple[str, ...]]:
    """Empty lines are passed over."""
    lines = filter(None, text.encode(errors="replace").translate(_SPACED_BY_LINE).split(b"\n"))
    return [tuple(chain.from_iterable(map(terms_of_token, line.split()))) for line in lines]


def terms(text: str) -> Iterator[str]:
    """In order, without the commonest words. An identifier counts whole and by its parts."""
    return chain.from_iterable(map(terms_of_token, tokens(text)))


def word_for(term: str, text: str) -> str:
    """A term as `text` spells it."""
    token = next((token for token in tokens(text) if term in terms_of_token(token)), term.encode())
    return next((word for word in re.findall(r"\w+", token.decode()) if term in terms(word)), term)
