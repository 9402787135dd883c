"""The numbers in a sentence, each with its unit."""

import re
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.terms import terms
from memtend_engine.text.word_lists import DONE

SPELT = {word: str(n) for n, word in enumerate("two three four five six seven eight nine ten eleven twelve".split(), 2)}
# A letter of a spaced script makes the digits part of a name; Chinese and Japanese run straight on.
NUMBER = lazy_pattern(
    rf"(?<![0-9A-Za-z_À-ԯ.,#/:§@=+–↔-])(\d+(?:,\d{{3}})*(?:\.\d+)*|(?:{'|'.join(SPELT)})\b)(%|[a-z]{{1,3}}\b)?"
    r"(?![0-9A-Za-z_À-ԯ/–+↔]|[.,:-]\d)"
)
_ANY_NUMBER = lazy_pattern(rf"(?<![\w.])\d+(?:\.\d+)*|\b(?:{'|'.join(SPELT)})\b")
_UNITS = {
    spelling: next(terms(unit))
    for unit, short in {"seconds": "s sec", "minutes": "min", "hours": "h hr hrs", "days": "d", "ms": "millise"}.items()
    for spelling in short.split()
}
_MOST = lazy_pattern(
    r"\b(?:max(?:imum)?\.?(?: of)?|at most|up to|no more than|(?:capped at|limited to|limit of)):? ~?$"
)
_ORDINAL = lazy_pattern(
    r"\b(?:step|phase|round|sprint|issue|pr|task|ticket|item|stage|part|layer|tier|level|option|case|scenario|line|"
    r"row|column|slot|no|number|id|"
    r"lines|section|chapter|page|figure|table|rule|wave|pass|batch|week|day|session|episode|ep|story|epic|milestone|"
    r"attempt|gate|finding|example|version|v|jan\w*|feb\w*|mar|march|apr\w*|may|june?|july?|aug\w*|sep\w*|oct\w*|nov\w*|"
    r"dec\w*)s? $"
)
MEASURES = frozenset(
    terms(
        "ms sec seconds min minutes h hours days weeks kb mb gb k x px bytes chars characters words lines tokens times"
    )
) | {"", "%", "s", "m"}
_LONGEST_SUFFIX = 3
_LAST_DIGIT = lazy_pattern(r"\d(?!\d)")
_SMALL = 32
_TALLY = lazy_pattern(
    rf"\b(?:{DONE}|pass(?:ing|ed|es)?|fail(?:ing|ed|ures?)|green|skipped|remain\w*|left|total|so far|to date|as of|"
    r"found|added|removed|changed|covered|coverage|migrated|took|measured|scored?)\b"
)
_BOUND = lazy_pattern(
    r"\b(?:must|should|always|never|keeps?|use|set|needs?|requires?|allow\w*|default\w*|at least|min(?:imum)?|"
    r"under|below|above|within|after|every|per|limit|threshold|timeout|port|size|length|width)\b"
)
_THINGS_TALLIED = frozenset(terms("tests specs examples assertions commits errors warnings bugs issues tickets prs"))
_TICKET = "bug|mr|(?:pull|merge) request|revision|migration|incident|adr|rfc"
_NEXT_WORD = lazy_pattern(r"(?: / [\d,]+)?[ -]?([^\W\d]+)")


class Quantity(NamedTuple):
    """`unit` is the stem of the word after the number. `is_most` marks an upper limit."""

    value: str
    written: str
    unit: str
    before: str
    is_most: bool


def quantities_in(text: str) -> tuple[Quantity, ...]:
    """Of a `plain` text. Dates, ranges and numbers that name something, such as "step 2", are not quantities."""
    found = []
    for match in NUMBER.finditer(text):
        lead = text[max(0, match.start() - 24) : match.start()]
        if _ORDINAL.search(lead) or lead.endswith((" / ", "→", "→ ")) or re.fullmatch(r"20[123]\d", match[0]):
            continue
        if match[1] in SPELT and (text.rstrip().endswith(":") or not any(map(str.isalpha, lead))):
            continue  # "Two things to know" counts what follows
        following = _NEXT_WORD.match(text, match.end())
        unit = match[2] or (next(terms(following[1]), "") if following else "")
        before = ["", *terms(lead)][-1]
        value = SPELT.get(match[1]) or match[1].replace(",", "")
        found.append(Quantity(value, match[0], _UNITS.get(unit, unit), before, bool(_MOST.search(lead))))
    return tuple(found)


def may_count(text: str, unit: str) -> bool:
    """A quick test on a whole file in `plain` form: whether any of its numbers could have this unit."""
    if unit in MEASURES or len(unit) <= _LONGEST_SUFFIX:
        return True
    ends = [match.end() for match in _LAST_DIGIT.finditer(text)]
    ends += (match.end() for word in SPELT if word in text for match in re.finditer(word, text))
    following = (_NEXT_WORD.match(" ".join(text[end - 1 : end + 200].split()), 1) for end in ends)
    return any(unit == next(terms(word[1]), "") for word in following if word)


def is_setting(quantity: Quantity, text: str) -> bool:
    """Whether someone chose the number. A tally differs from day to day, and a ticket's number only names it."""
    if quantity.is_most:
        return True
    if re.search(rf"\b(?:{_TICKET}) {re.escape(quantity.written)}\b", text):
        return False
    if _BOUND.search(text):
        return True
    if quantity.unit in _THINGS_TALLIED or _TALLY.search(text):
        return False
    return quantity.unit in MEASURES - {""} or _is_round(quantity.value)


def _is_round(value: str) -> bool:
    """In any language, people choose small or round numbers, and count the rest."""
    if not value.isdecimal() or len(value) > 12:
        return True
    return int(value) <= _SMALL or not int(value) % 5 or int(value).bit_count() == 1


def numbers_in(text: str) -> frozenset[str]:
    """Every number of a lower-case text in digits, whether it counts something or names it."""
    return frozenset(SPELT.get(number, number) for number in _ANY_NUMBER.findall(text))
