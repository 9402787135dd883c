"""The sections of a memory that are each a fact of their own."""

import re

from memtend_engine.model import Document
from memtend_engine.text.sections import Section

FEWEST_TOPICS = 3
_FEWEST_CHARACTERS = 120
_PART_OF_ONE_FACT = (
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
        and not re.match(_PART_OF_ONE_FACT, section.title)
        and sum(map(len, memory.lines[section.line : section.last_line])) >= _FEWEST_CHARACTERS
    ]
