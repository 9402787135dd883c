from memtend_engine.features.ledger.recover import rows_with
from memtend_engine.features.ledger.rows import Doubt
from memtend_engine.findings import Need, Rule, Severity, Tag

RULE = Rule(
    "ledger-missing-artifact",
    Severity.ERROR,
    harm=70,
    summary="A status row rests on a file that does not exist",
    why="Each session resumes from this row, and builds on work that is not there.",
    check=rows_with(Doubt.MISSING),
    needs=(Need.REPOSITORY,),
    tags=Tag.SLOW | Tag.STALE,
)
