"""Whether a passage is in English, the one language whose grammar the rules read, and whether it gives orders."""

import re

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.word_lists import ADVICE, DO_NOT, FORBIDDEN, ORDER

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
_PLAIN_VERBS = "use|run|keep|verify|ask|stop|wait|follow|put|make|leave|treat|confirm|tell"
_BARE_ORDER = lazy_pattern(
    rf"(?im)(?:^[\W\d]*|[.:;]\**\s+)(?:no|{_PLAIN_VERBS}|check|call|read|write|add|do|skip|remove|delete|update"
    r"|commit|push|answer|reply)\s"
)
_HEADING = lazy_pattern(
    r"(?im)^#.*\b(?:rules?|preferences?|current|next|conventions?|guidelines?|polic(?:y|ies)|constraints?|checklists?"
    r"|anti-?patterns?|pitfalls?|gotchas?|mistakes?|lessons?|feedback|don['’]?ts|todo|active|safety|security)\b"
)


def may_give_orders(text: str) -> bool:
    """It errs towards yes, and knows English words only."""
    return any(sign.search(text) for sign in (_ORDERING, _MARKS, _BARE_ORDER, _HEADING))


# An order opens its clause, and its verb is bare: "never push", but not "it never ran" or "the tests do not cover it".
_OPENS = r"(?:^[\W\d]*|[.:;—–→(]\s*|\s-+\s|\b(?:so|but|please) )"
_BARE = r"(?![\w-]*(?:[^e]ed|[^su]s|ing)\b|(?:been|ran|had|seen|a|an|the)\b)"
_FORBIDS = lazy_pattern(
    rf"(?i)(?:{_OPENS}|, (?:and )?)(?:{DO_NOT}|avoid)(?::|(?<=avoid) | {_BARE})"
    rf"|\b(?:must|should|shall)(?: not|n['’]t| never)\b|\b(?:is|are) (?:\w+ly )?(?:{FORBIDDEN}|not allowed)\b"
    rf"|^\W*(?:{FORBIDDEN})\b|(?<!\bha[ds] )(?-i:\b(?:NEVER|DO NOT|DON['’]T) {_BARE})"
)
_DEMANDS = lazy_pattern(
    rf"(?i)(?:{_OPENS}|, )(?:always {_BARE}|(?:only )?(?:{_PLAIN_VERBS}|prefer|ensure) (?!of\b|cases?\b|\d))"
    r"|\b(?:must|shall|you should)\b|\b(?:is|are) mandatory\b|(?-i:\bALWAYS\b)"
)
_NEVER = lazy_pattern(r"(?i)(?<!\bha[ds] )(?<!\bwas )(?<!\bwere )\bnever\b")
_NOT_SAID = lazy_pattern(r'`[^`]*`|"[^"]*"|“[^”]*”')


def forbids(sentence: str, *, among_rules: bool = False) -> bool:
    """It errs towards no, and what it only quotes does not count. `among_rules`, "it never writes" is a ban too."""
    words = _own_words(sentence)
    return bool(_FORBIDS.search(words) or (among_rules and _NEVER.search(words)))


def gives_order(sentence: str) -> bool:
    """As `forbids`, for any order."""
    return forbids(sentence) or bool(_DEMANDS.search(_own_words(sentence)))


def _own_words(sentence: str) -> str:
    return _NOT_SAID.sub("it", re.sub(r'^"([^"]*)"$', r"\1", sentence.replace("*", "")))
