from memtend_engine.features.staleness.ledger import Doubt
from memtend_engine.features.staleness.ledger_findings import rows_with
from memtend_engine.model import Rule, Severity

RULE = Rule(
    "ledger-missing-artifact",
    Severity.ERROR,
    harm=70,
    summary="A status row rests on a file that does not exist",
    why="Each session resumes from this row, and builds on work that is not there.",
    check=rows_with(Doubt.MISSING),
    slow=True,
)
