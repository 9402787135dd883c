"""An audit for printing, which costs little when nothing has changed."""

from collections.abc import Collection

from memtend_engine.audit.report import Report
from memtend_engine.audit.run import audit
from memtend_engine.disk.state.kept_report import KeptReport
from memtend_engine.model.snapshot import Snapshot


def audit_to_print(
    snapshot: Snapshot, *, strict: bool | None = None, select: Collection[str] = (), count_hidden: bool = False
) -> Report:
    """As `audit`, but its findings may only be shown: to fix or dismiss one, use `audit`."""
    kept = KeptReport(snapshot, (strict, tuple(select), count_hidden))
    if (report := kept.load()) is None:
        report = audit(snapshot, strict=strict, select=select, count_hidden=count_hidden)
        kept.save(report)
    return report
