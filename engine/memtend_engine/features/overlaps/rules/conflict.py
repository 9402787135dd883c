from memtend_engine.features.overlaps.conflicts import conflicts
from memtend_engine.features.overlaps.listing import of_conflict
from memtend_engine.findings import Need, Rule, Severity

RULE = Rule(
    "conflict",
    Severity.WARNING,
    harm=90,
    summary="Two places disagree on one subject",
    why="An agent follows whichever it read last, so it is wrong some of the time and cannot tell when.",
    check=lambda snapshot: (of_conflict(snapshot, conflict) for conflict in conflicts(snapshot)),
    known_by_text=True,
    needs=(Need.CONFIRMATIONS, Need.REPOSITORY),
)
