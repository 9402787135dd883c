"""What the four ledger rules share."""

from collections.abc import Iterator

from memtend_engine.features.staleness.fixes import is_writable
from memtend_engine.features.staleness.ledger import Doubt, ledger_rows
from memtend_engine.features.staleness.ledger_edits import adding_verdict, confirming
from memtend_engine.features.staleness.recover import recovery
from memtend_engine.model import Finding, Snapshot
from memtend_engine.model.finding import Check


def rows_with(doubt: Doubt, cause: str | None = None) -> Check:
    def check(snapshot: Snapshot) -> Iterator[Finding]:
        recovering = recovery(snapshot) if ledger_rows(snapshot) else None
        for row in ledger_rows(snapshot):
            for fault in (fault for fault in row.faults if fault.doubt is doubt):
                if doubt is Doubt.UNDATED:
                    fixes = [] if any(f.doubt is Doubt.MISSING for f in row.faults) else [confirming(row)]
                else:
                    fixes = [recovering] if recovering and doubt is not Doubt.PATH else []
                if fault.moved_to and is_writable(fault.moved_to) and fault.subject in row.verdict:
                    restated = adding_verdict(row.subject, row.verdict.replace(fault.subject, fault.moved_to))
                    fixes.insert(0, restated.titled(f"Restate it today with {fault.moved_to}"))
                message = f"{row.subject}: {fault.reason}"
                yield Finding(row.path, row.line, fault.subject, message, tuple(fixes), cause=cause, view="ledger")

    return check
