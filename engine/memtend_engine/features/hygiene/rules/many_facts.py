from collections.abc import Iterator
from functools import partial

from memtend_engine.features.hygiene.topics import FEWEST_TOPICS, topics_of
from memtend_engine.findings import Finding, Rule, Severity, each_document
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Role
from memtend_engine.plans import Edits, Intent
from memtend_engine.text.words import listed, quoted

_STEP = lazy_pattern(r"(?i)\W*(?:\d{1,2}[.):]|(?:step|phase|stage)\s*\d|first\b|then\b|finally\b)")


def check(memory: Document) -> Iterator[Finding]:
    topics = topics_of(memory)
    if len(topics) >= FEWEST_TOPICS:
        split = Intent(f"Split off {len(topics) - 1} memories", partial(_split, path=memory.path), kind="split")
        are_steps = any(_STEP.match(topic.title) for topic in topics)
        yield Finding(
            memory.path,
            topics[1].line,
            memory.file_name,
            f"Covers {len(topics)} topics: {listed([quoted(topic.title) for topic in topics], 2)}",
            () if are_steps else (split,),
            about="\n".join(topic.title for topic in topics),
            cause="Memories cover several topics each",
        )


def _split(edits: Edits, path: str) -> None:
    from memtend_engine.features.hygiene.split import split_memory

    split_memory(edits, path)


RULE = Rule(
    "many-facts",
    Severity.NOTE,
    harm=12,
    summary="One memory covers several topics",
    why="One summary cannot speak for several facts, and they cannot age or be replaced one by one.",
    check=each_document([Role.MEMORY], check),
    convention=True,
)
