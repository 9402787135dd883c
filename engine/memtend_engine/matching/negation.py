"""What a sentence affirms, and what it denies."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.scripts import JAPANESE_NOT, KOREAN_NOT

_NEGATORS = (
    r"never|do not|must not|should not|cannot|not|no longer|no|\w+n['’]t|avoid|instead of|rather than"
    r"|nicht|niemals|nie|keine?n?|jamais|pas|nunca|n[ãa]o|jangan|не|никогда"
)
_AT_THE_END = rf"{JAPANESE_NOT}|(?<=지 )(?:{KOREAN_NOT})|금지"
NEGATOR = lazy_pattern(rf"(?<![\w/-])(?:{_NEGATORS})(?![\w/-])|不要|禁止|不得|{_AT_THE_END}")
"""For lower-case text."""
EXCLUDER = lazy_pattern(rf"{NEGATOR.pattern}|(?<![\w/-])(?:without|sem|forbidden)(?![\w/-])")
"""Also the words that rule a thing out without denying the sentence. They tell texts apart, but prove no conflict."""
_CLAUSE_END = lazy_pattern(r"[,;:()—–→，。]|\.(?:\s|$)| -+ |\b(?:but|because|so|since|and (?=always|use))\b")
_NEGATIVE_LEAD = lazy_pattern(
    rf"{NEGATOR.pattern}|\b(?:don['’]?ts|anti-?patterns?|forbidden|prohibited|banned|blocked|bad|wrong|mistakes?"
    r"|pitfalls?|rejected|out of scope|non-goals?|examples?)\b"
)


class Clause(NamedTuple):
    """`negator` is empty where the clause denies nothing. `governed` is what follows it."""

    lead: str
    negator: str
    governed: str


def clauses(text: str, negators: re.Pattern[str] = NEGATOR) -> Iterator[Clause]:
    for clause in _CLAUSE_END.split(text):
        found = negators.search(clause)
        if found and not found[0].isascii() and re.search(_AT_THE_END, clause):
            # Japanese and Korean deny what came before.
            yield Clause("", found[0], negators.sub(" ", clause))
        elif found:
            yield Clause(clause[: found.start()], found[0], negators.sub(" ", clause[found.end() :]))
        else:
            yield Clause(clause, "", "")


def inverts_its_list(lead_in: str) -> bool:
    """The items under "Never:" mean the opposite of what they say."""
    return _NEGATIVE_LEAD.search(lead_in.lower()) is not None
