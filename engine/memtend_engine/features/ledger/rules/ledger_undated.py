from memtend_engine.features.ledger.recover import rows_with
from memtend_engine.features.ledger.rows import Doubt
from memtend_engine.findings import Need, Rule, Severity

RULE = Rule(
    "ledger-undated",
    Severity.NOTE,
    harm=20,
    summary="A status row has no date",
    why="Without a date, nobody can tell whether the verdict came before or after a change.",
    check=rows_with(Doubt.UNDATED, "Rows of the status table have no date"),
    convention=True,
    needs=(Need.REPOSITORY,),
)
