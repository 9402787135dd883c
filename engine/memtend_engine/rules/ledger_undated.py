from memtend_engine.analysis.ledger import Doubt
from memtend_engine.findings import Rule, Severity
from memtend_engine.rules._ledger import rows_with

RULE = Rule(
    "ledger-undated",
    Severity.NOTE,
    harm=20,
    summary="A status row has no date",
    why="Without a date, nobody can tell whether the verdict came before or after a change.",
    check=rows_with(Doubt.UNDATED, "status rows have no date"),
    convention=True,
)
