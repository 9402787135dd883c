from memtend_engine.analysis.ledger import Doubt
from memtend_engine.findings import Rule, Severity
from memtend_engine.rules._ledger import rows_with

RULE = Rule(
    "ledger-uncommitted",
    Severity.WARNING,
    harm=62,
    summary="A status row rests on a file that git does not track",
    why="The file is on this machine only. Commit it, or one clean-up makes the row false.",
    check=rows_with(Doubt.UNCOMMITTED),
    slow=True,
)
