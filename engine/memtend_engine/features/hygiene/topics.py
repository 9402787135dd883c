"""The sections of a memory that are each a fact of their own."""

from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document
from memtend_engine.text.outline import Section

FEWEST_TOPICS = 3
_FEWEST_CHARACTERS = 120
_PART_OF_ONE_FACT = lazy_pattern(
    r"(?i)\W*(?:why|how to|context|background|example|related|see also|source|timeline|fix|cause|root cause"
    r"|symptom|problem|solution|summary|status|reference)"
)


def topics_of(memory: Document) -> list[Section]:
    if memory.text.count("\n## ") < FEWEST_TOPICS:
        return []
    return [
        section
        for section in memory.sections
        if section.level == 2
        and not _PART_OF_ONE_FACT.match(section.title)
        and sum(map(len, memory.lines[section.line : section.last_line])) >= _FEWEST_CHARACTERS
    ]
