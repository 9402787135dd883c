"""Whether a passage is in English, the one language whose grammar the rules read, and whether it gives orders."""

import re

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.word_lists import ADVICE, FORBIDDEN, ORDER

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


_ORDERING = lazy_pattern(
    rf"(?i)\b(?:{ORDER}|{ADVICE}|{FORBIDDEN}|should|shall|cannot|can['’]t|only|unless|except|instead"
    r"|ensure|make sure|careful|required?|mandatory|not allowed"
    r"|(?:before|after) (?:every|each|any|you)|critical|important|warning|caution|danger)\b|\bNOT?\b"
)
_MARKS = lazy_pattern(r"[⚠★⭐🚨❗‼⛔🛑🚫❌✗✘✖✅✓✔☐☑📌🔴]|^\s*(?:[-*+]|\d+[.)])\s+\[[ xX]\]", re.M)
_BARE_ORDER = lazy_pattern(
    r"(?im)(?:^[\W\d]*|[.:;]\**\s+)(?:no|use|run|keep|check|verify|ask|stop|wait|follow|call|read|write|add|put|make"
    r"|do|skip|leave|treat|confirm|remove|delete|update|commit|push|tell|answer|reply)\s"
)
_HEADING = lazy_pattern(
    r"(?im)^#.*\b(?:rules?|preferences?|current|next|conventions?|guidelines?|polic(?:y|ies)|constraints?|checklists?"
    r"|anti-?patterns?|pitfalls?|gotchas?|mistakes?|lessons?|feedback|don['’]?ts|todo|active|safety|security)\b"
)


def may_give_orders(text: str) -> bool:
    """It errs towards yes, and knows English words only."""
    return any(sign.search(text) for sign in (_ORDERING, _MARKS, _BARE_ORDER, _HEADING))
