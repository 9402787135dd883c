"""Whether a passage is in English, the one language whose grammar the rules can read."""

from memtend_engine.memo import lazy_pattern

_WORD = lazy_pattern(r"[^\W\d_]+")
_ENGLISH = frozenset("the is are was were and of to for with that this it not be on from by when if or".split())
_ALSO_ENGLISH = frozenset("has have at its into each".split())
_OTHER = frozenset(
    """de del que el la los las una por para con en es está se não em um uma da dos foi le les des du est et dans pour
    avec une der das und ist nicht mit für von wird wurde ein eine het een van niet il di che della per och att är
    nie się jest na ve bir için yang dan untuk của và là""".split()
)


def is_foreign(prose: str) -> bool:
    """Told by the script, or else by the commonest small words. Terse English with none of those is not foreign."""
    words = _WORD.findall(prose.lower())
    english = sum(word in _ENGLISH for word in words)
    if not prose.isascii() and sum(ord(letter) > 0x36F for word in words for letter in word) > 2 * english:
        return True
    return sum(word in _OTHER for word in words) > english


def is_surely_english(prose: str) -> bool:
    """For where a missed order would do harm: it has English small words, and no letter that English lacks."""
    words = _WORD.findall(prose.lower())
    has_small_words = not (_ENGLISH | _ALSO_ENGLISH).isdisjoint(words)
    return has_small_words and all(map(str.isascii, words)) and not is_foreign(prose)
