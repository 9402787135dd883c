from memtend_engine.analysis.ledger import Doubt
from memtend_engine.findings import Rule, Severity
from memtend_engine.rules._ledger import rows_with

RULE = Rule(
    "ledger-missing-artifact",
    Severity.ERROR,
    harm=70,
    summary="A status row rests on a file that does not exist",
    why="Each session resumes from this row, and builds on work that is not there.",
    check=rows_with(Doubt.MISSING),
    slow=True,
)
