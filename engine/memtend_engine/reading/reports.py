"""The parts of a live file that report on one day's check, or on a problem that is over."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Role
from memtend_engine.reading.records import CHECK, is_standing
from memtend_engine.text.dates import first_date
from memtend_engine.text.progress import open_words, undone_word
from memtend_engine.text.sentences import Block, find_blocks

_SETTLED_WORDS = (
    "fixed|resolved|solved|resuelt[oa]s?|corregid[oa]s?|resolvid[oa]s?|corrigid[oa]s?|résolue?s?|corrigée?s?|behoben"
    "|gelöst|исправлено|решено|已修复|已解决|修正済み?|解決済み?|해결됨"
)
# The word is a stamp only where it is set off: "Leak: FIXED in May" has one, "Fixed costs" and "Width is fixed" do not.
_SETTLED = lazy_pattern(
    rf"(?i)(?:^|[—–:(\[|✅（]| -+ )[\s*]*(?:(?:all|fully|now) )?(?:{_SETTLED_WORDS})"
    r"(?:[\s*]*(?:$|[—–:.,;()\[\]（）]|- |20\d\d)| (?:in|on|by|as of|via|bugs|issues|problems)\b)"
)
_STANDING_LABEL = lazy_pattern(r"(?i)\W*(?:why|how to apply|rule|lesson)s?\b[^:\n]{0,40}:")
_FORMULA = lazy_pattern(r"\W*([^\W\d]+ [^\W\d]+|[\u2e80-\ud7af]{4})")
_FEWEST_ROUNDS = 3
_LONGEST_LEAD_IN = 200


class _Part(NamedTuple):
    """A heading and its section, or a line that ends in a colon and the paragraph or list that it leads into."""

    title: str
    line: int
    last_line: int


@remembered
def reported_lines(document: Document) -> frozenset[int]:
    """Unlike a dated update, these lines do not speak for today even in the present tense."""
    if document.role in (Role.INSTRUCTIONS, Role.SKILL, Role.INDEX) or is_standing(document):
        return frozenset()
    parts = [*(_Part(s.title, s.line, s.last_line) for s in document.sections if s.level > 1), *_lead_ins(document)]
    dated = [part for part in parts if first_date(part.title)]
    past = [
        *(part for part in parts if _is_settled(part.title)),
        *(part for part in dated if CHECK.search(part.title)),
        *_earlier_rounds(dated),
    ]
    if _SETTLED.match(document.description) and _is_settled(document.description):
        past.append(_Part(document.description, 1, len(document.lines)))
    return frozenset(line for part in past for line in _up_to_advice(document, part))


def _is_settled(title: str) -> bool:
    return _SETTLED.search(title) is not None and not open_words(title) and not undone_word(title)


def _lead_ins(document: Document) -> Iterator[_Part]:
    text = document.text
    if not re.search(r"(?m)[:：]\**[ \t]*$", document.body):
        return
    blocks = find_blocks(text, document.header.end)
    for n, block in enumerate(blocks):
        title = document.line(block.line).strip("* \t")
        if block.kind == "paragraph" and title.endswith((":", "：")) and len(title) <= _LONGEST_LEAD_IN:
            end = n
            while end + 1 < len(blocks) and _continues(blocks[end], blocks[end + 1]):
                end += 1
            yield _Part(title, block.line, block.line + text.count("\n", block.start, blocks[end].end))


def _continues(above: Block, block: Block) -> bool:
    if block.kind == "paragraph":
        return above.kind == "paragraph" and block.start == above.end + 1
    return block.kind != "heading"


def _earlier_rounds(dated: list[_Part]) -> Iterator[_Part]:
    """Parts that open with the same words and differ in their day are one check, done again. The latest stands."""
    rounds: dict[str, list[_Part]] = {}
    for part in dated:
        if formula := _FORMULA.match(part.title):
            rounds.setdefault(formula[1].lower(), []).append(part)
    for parts in rounds.values():
        days = {day for part in parts if (day := first_date(part.title))}
        if len(days) >= _FEWEST_ROUNDS:
            yield from (part for part in parts if first_date(part.title) != max(days))


def _up_to_advice(document: Document, part: _Part) -> Iterator[int]:
    """A closing "How to apply:" outlasts the report that it follows."""
    for number in range(part.line, part.last_line + 1):
        if number > max(part.line, document.body_line - 1) and _STANDING_LABEL.match(document.line(number)):
            return
        yield number
