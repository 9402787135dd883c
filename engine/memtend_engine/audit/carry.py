"""Keeping a report whole while the slow rules run again."""

from collections.abc import Collection
from dataclasses import replace

from memtend_engine.audit.ranking import ranked
from memtend_engine.audit.registry import rule_named
from memtend_engine.audit.report import Report
from memtend_engine.model.finding import Finding


def with_earlier(quick: Report, earlier: Report | None) -> Report:
    """The quick findings, and the earlier slow ones whose files have not changed."""
    if earlier is None:
        return quick
    old, new = earlier.snapshot, quick.snapshot

    def holds(finding: Finding) -> bool:
        paths = (finding.path, *(place.path for place in finding.related))
        unchanged = all(old.documents.get(path) is new.documents.get(path) for path in paths)
        return rule_named(finding.rule).slow and unchanged and finding.id not in new.dismissals.by_id

    # The earlier evidence keeps ages and read counts steady until the new evidence is in.
    snapshot = replace(new, gathered=old.gathered)
    findings = ranked(snapshot, [*quick.findings, *filter(holds, earlier.findings)])
    return Report(snapshot, tuple(findings), quick.dismissed, earlier.hidden_conventions, complete=False)


def without(report: Report, settled: Collection[str]) -> Report:
    """The report less the findings that were just dealt with."""
    return replace(report, findings=tuple(f for f in report.findings if f.id not in settled), complete=False)
