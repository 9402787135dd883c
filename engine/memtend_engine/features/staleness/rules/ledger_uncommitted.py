from memtend_engine.features.staleness.ledger import Doubt
from memtend_engine.features.staleness.ledger_findings import rows_with
from memtend_engine.model import Rule, Severity

RULE = Rule(
    "ledger-uncommitted",
    Severity.WARNING,
    harm=62,
    summary="A status row rests on a file that git does not track",
    why="The file is on this machine only. Commit it, or one clean-up makes the row false.",
    check=rows_with(Doubt.UNCOMMITTED),
    slow=True,
)
