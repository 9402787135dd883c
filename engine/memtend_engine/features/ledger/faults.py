"""The ledger's faults as findings."""

from collections.abc import Iterator

from memtend_engine.features.ledger.rows import Doubt, LedgerRow, RowFault, ledger_rows
from memtend_engine.findings import Check, Finding
from memtend_engine.model import Snapshot
from memtend_engine.plans import Intent
from memtend_engine.text.mentions import as_whole_name, is_writable
from memtend_engine.text.words import shorten


def rows_with(doubt: Doubt, cause: str | None = None) -> Check:
    def check(snapshot: Snapshot) -> Iterator[Finding]:
        for row in ledger_rows(snapshot):
            for fault in (fault for fault in row.faults if fault.doubt is doubt):
                yield Finding(
                    row.path,
                    row.line,
                    fault.subject,
                    f"{row.subject}: {fault.reason}",
                    tuple(_fixes(snapshot, row, fault)),
                    cause=cause,
                    view="ledger",
                    proof=(f"The row says “{shorten(row.verdict, 100)}”, but {fault.reason}.",),
                )

    return check


def _fixes(snapshot: Snapshot, row: LedgerRow, fault: RowFault) -> Iterator[Intent]:
    """None is recommended: each either vouches for a verdict today or adds a correction beside it."""
    from memtend_engine.features.ledger.edits import adding_verdict, confirming
    from memtend_engine.features.ledger.recover import recovery

    if fault.moved_to and is_writable(fault.moved_to):
        verdict = as_whole_name(fault.subject).sub(fault.moved_to, row.verdict)
        if verdict != row.verdict:
            yield adding_verdict(row.subject, verdict).titled(f"Restate it today with {fault.moved_to}")
    if fault.doubt in (Doubt.MISSING, Doubt.UNCOMMITTED):
        yield recovery(snapshot)
    elif fault.doubt is Doubt.UNDATED and all(other.doubt is not Doubt.MISSING for other in row.faults):
        yield confirming(row)
