from memtend_engine.features.staleness.ledger import Doubt
from memtend_engine.features.staleness.ledger_findings import rows_with
from memtend_engine.model import Rule, Severity

RULE = Rule(
    "ledger-undated",
    Severity.NOTE,
    harm=20,
    summary="A status row has no date",
    why="Without a date, nobody can tell whether the verdict came before or after a change.",
    check=rows_with(Doubt.UNDATED, "Rows of the status table have no date"),
    convention=True,
)
