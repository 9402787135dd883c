from memtend_engine.features.ledger.recover import rows_with
from memtend_engine.features.ledger.rows import Doubt
from memtend_engine.findings import Need, Rule, Severity, Tag

RULE = Rule(
    "ledger-uncommitted",
    Severity.WARNING,
    harm=62,
    summary="A status row rests on a file that git does not track",
    why="The file is on this machine only. Commit it, or one clean-up makes the row false.",
    check=rows_with(Doubt.UNCOMMITTED),
    needs=(Need.REPOSITORY,),
    tags=Tag.SLOW,
)
