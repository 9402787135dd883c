"""Text as the stems that it is compared by, in any script."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain
from sys import intern

from memtend_engine.memo import lazy_pattern

# Not compiled until needed: a class this wide takes milliseconds.
UNSPACED = "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+)"
FIRST_UNSPACED = "\u0e00"
JAPANESE_NOT = (
    "(?<![少危])(?<!ればなら)(?<!ればなり)(?<!といけ)(?:ない(?!と)|ません|ずに|べからず)"
    "|(?<=[うくすつぬむる])な(?![ぁ-ん])"
)
KOREAN_NOT = r"않\w*|마세요|마십시오|마라|말아\w*|말 ?것"

# Left out are those that are also English words or common names in code, such as "die", "os" and "com".
LATIN_FUNCTION_WORDS = """de da das na em um uma uns ao aos pelo pela que se ser sao esta estao este isso
mais deve devem porque quando como para por sempre el la las los del una unos al es estan mas debe deben cuando
siempre le les un une du au et est sont ce cette dans sur pour avec qui il ils doit doivent quand toujours
der dem den ein eine einen einem einer und ist sind wird werden im zu zum zur von vom auf fur bei dass wenn weil
muss soll""".split()
_CYRILLIC_FUNCTION_WORDS = frozenset(
    """а в во и к ко о об с со у на по за из от для что чтобы это этот эта эти как так там где когда если то же бы ли
    он она оно они мы вы я его ее их был была было были быть есть нужно надо следует должен должна должны потому
    поэтому всегда при уже еще і й та що це як з із треба завжди""".split()
)
_CYRILLIC_ENDING = (
    "(?<=...)(?:[ая]ми|[оеыи]м[уи]|[ое]го|[аеиыуоя]?(?:ть|те|ся)|[аяыи]х|[ое]в|[аяыиое]м|[аеиіоуыьюяй]{1,3})$"
)
_KOREAN_ENDING = (
    # A noun of two syllables may end as a particle does, so only the commonest are cut from one.
    "(?<=..)(?:[하해합했한할되돼됩됐된됨함]|입니|이다).*$"
    "|(?<=..)(?:에서[는도]?|에게|으로|이며|이고|[이가의도와과로])$"
    "|(?<=.)(?:습니다|[은는을를에])$"
)
_KOREAN_FUNCTION_WORDS = frozenset(
    """은 는 이 가 을 를 에 의 도 와 과 로 으로 에서 및 등 수 것 그 때 때문 합니다 한다 하는 있다 있습니다 있는
    된다 됩니다 입니다 그리고 항상 반드시 위해 대한 경우""".split()
)
_JAPANESE_LIMITERS = "だけ|のみ|より|まで"
_CHINESE_FUNCTION_WORDS = "的时候|我们|你们|因为|所以|必须|应该|需要|总是|可以|一个|这个|(?<!目)的|把|很|(?<!存)在"
_CYRILLIC_STEM = 6


def without_accents(word: str) -> str:
    """People leave accents out when they type in a hurry, so a Latin word is compared without them."""
    if word.isascii():
        return word
    bare = "".join(c for c in unicodedata.normalize("NFD", word.replace("ß", "ss")) if not unicodedata.combining(c))
    return bare if bare.isascii() else word


def spaced_stems(word: str) -> Iterator[str]:
    word = word.casefold().replace("ё", "е")
    if word not in _CYRILLIC_FUNCTION_WORDS:
        yield re.sub(_CYRILLIC_ENDING, "", word, count=1)[:_CYRILLIC_STEM]


def unspaced_stems(run: str) -> Iterator[str]:
    """Pairs of characters, since nothing marks where a word ends."""
    if "\uac00" <= run[0] <= "\ud7af":
        yield from _korean(run)
        return
    for n, part in enumerate(re.split("([ぁ-ゖ]+)", run)):
        if not n % 2:
            yield from (pair for piece in re.split(_CHINESE_FUNCTION_WORDS, part) for pair in _pairs(piece))
        elif len(part) == len(run) > 3 and not re.search(JAPANESE_NOT, part):
            yield from _pairs(part)
        else:  # Beside other characters, hiragana spell endings and particles.
            yield from re.findall(_JAPANESE_LIMITERS, part)
    if re.search(JAPANESE_NOT, run):
        yield "ない"


def _korean(word: str) -> Iterator[str]:
    if re.fullmatch(KOREAN_NOT, word):
        yield "않"
    elif word not in _KOREAN_FUNCTION_WORDS:
        stem = re.sub(_KOREAN_ENDING, "", word, count=1)
        if stem not in _KOREAN_FUNCTION_WORDS:
            yield from _pairs(stem)


def _pairs(run: str) -> list[str]:
    return [run[n : n + 2] for n in range(max(1, len(run) - 1))] if run else []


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
