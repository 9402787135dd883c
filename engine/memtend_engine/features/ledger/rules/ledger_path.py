from memtend_engine.features.ledger.recover import rows_with
from memtend_engine.features.ledger.rows import Doubt
from memtend_engine.findings import Need, Rule, Severity

RULE = Rule(
    "ledger-path",
    Severity.NOTE,
    harm=22,
    summary="A verdict cites a path rather than a decision",
    why="Files move and go; a decision can still be checked afterwards. Say what was settled.",
    check=rows_with(Doubt.PATH, "Verdicts in the status table cite a path rather than a decision"),
    convention=True,
    needs=(Need.REPOSITORY,),
)
