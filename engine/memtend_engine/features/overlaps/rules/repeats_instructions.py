from collections.abc import Iterator

from memtend_engine.features.overlaps.findings import of_repeat
from memtend_engine.features.overlaps.repeats import repeats
from memtend_engine.model import Finding, Rule, Severity, Snapshot


def check(snapshot: Snapshot) -> Iterator[Finding]:
    return (of_repeat(snapshot, repeat) for repeat in repeats(snapshot))


RULE = Rule(
    "repeats-instructions",
    Severity.NOTE,
    harm=40,
    summary="A memory says what the instructions already say",
    why="The agent reads it twice, and the copy goes on saying it after the instruction has changed.",
    check=check,
    slow=True,
)
