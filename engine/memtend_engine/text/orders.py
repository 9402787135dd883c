"""Signs that a passage orders, forbids or warns, and so does its work only while the agent can see it."""

import re

from memtend_engine.memo import lazy_pattern

_WORDS = lazy_pattern(
    r"(?i)\b(?:always|never|must|should|shall|do not|don['’]t|cannot|can['’]t|avoid|only|unless|except|instead|prefer"
    r"|ensure|make sure|remember|beware|careful|required?|mandatory|forbidden|prohibited|banned|not allowed"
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
    return any(sign.search(text) for sign in (_WORDS, _MARKS, _BARE_ORDER, _HEADING))
