from memtend_engine.features.overlaps.listing import of_repeat
from memtend_engine.features.overlaps.repeats import repeats
from memtend_engine.findings import Need, Rule, Severity

RULE = Rule(
    "repeats-instructions",
    Severity.NOTE,
    harm=40,
    summary="A memory says what the instructions already say",
    why="The agent reads it twice, and the copy goes on saying it after the instruction has changed.",
    check=lambda snapshot: (of_repeat(snapshot, repeat) for repeat in repeats(snapshot)),
    needs=(Need.CONFIRMATIONS, Need.REPOSITORY),
)
