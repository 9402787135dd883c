import re
from collections.abc import Iterator
from functools import partial

from memtend_engine.model import Document, Edits, Finding, Intent, Role, Rule, Severity, each_document
from memtend_engine.store.memory_edits import create_memory
from memtend_engine.text.lines import replace_lines
from memtend_engine.text.sections import Section

_FEWEST_TOPICS = 3
_FEWEST_CHARACTERS = 120
_PART_OF_ONE_FACT = re.compile(
    r"(?i)\W*(?:why|how to|context|background|example|related|see also|source|timeline|fix|cause|root cause"
    r"|symptom|problem|solution|summary|status|reference)"
)


def _topics(memory: Document) -> list[Section]:
    if memory.text.count("\n## ") < _FEWEST_TOPICS:
        return []
    return [
        section
        for section in memory.sections
        if section.level == 2
        and not _PART_OF_ONE_FACT.match(section.title)
        and sum(map(len, memory.lines[section.line : section.last_line])) >= _FEWEST_CHARACTERS
    ]


def check(memory: Document) -> Iterator[Finding]:
    topics = _topics(memory)
    if len(topics) >= _FEWEST_TOPICS:
        yield Finding(
            memory.path,
            topics[1].line,
            memory.file_name,
            f"covers {len(topics)} topics",
            (Intent(f"Split off {len(topics) - 1} memories", partial(_split, path=memory.path)),),
            about="\n".join(topic.title for topic in topics),
            cause="cover several topics each",
        )


def _split(edits: Edits, path: str) -> None:
    memory = edits.document(path)
    text = memory.text
    for topic in reversed(_topics(memory)[1:]):
        body = "\n".join(memory.lines[topic.line : topic.last_line]).strip("\n")
        new = create_memory(edits, memory.store, topic.title, body, memory.type or "reference")
        text = replace_lines(text, topic.line + 1, topic.last_line, ["", f"See [[{edits.document(new).name}]].", ""])
    edits.write(path, text, keep_age=True)


RULE = Rule(
    "many-facts",
    Severity.NOTE,
    harm=12,
    summary="One memory covers several topics",
    why="One hook cannot speak for several facts, and they cannot age or be replaced one by one.",
    check=each_document([Role.MEMORY], check),
    convention=True,
)
