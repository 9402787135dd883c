"""The result of an audit, and its findings grouped by cause."""

from collections import Counter
from dataclasses import dataclass

from memtend_engine.audit.groups import Group, grouped
from memtend_engine.errors import Refusal
from memtend_engine.findings import Finding, Severity
from memtend_engine.memo import lazy
from memtend_engine.model import Snapshot
from memtend_engine.model.repository import Repository

__all__ = ["Group", "Report"]


@dataclass(frozen=True, eq=False)
class Report:
    snapshot: Snapshot
    findings: tuple[Finding, ...]
    dismissed: tuple[Finding, ...] = ()
    hidden_conventions: int = 0
    complete: bool = True
    """False if the slow rules have yet to run, or ran without evidence."""
    in_baseline: int = 0
    """How many findings were left out because a baseline knows them."""
    proposed: tuple[Finding, ...] = ()
    """What the user's agent proposes or asks. The app adds these; no audit counts them."""

    @property
    def queue(self) -> tuple[Finding, ...]:
        return (*self.proposed, *self.findings)

    @lazy
    def counts(self) -> Counter[Severity]:
        return Counter(finding.severity for finding in self.findings)

    @property
    def needs_attention(self) -> bool:
        return bool(self.counts[Severity.ERROR] or self.counts[Severity.WARNING])

    @property
    def limits(self) -> tuple[str, ...]:
        """Why less was checked than usual, such as a shallow clone."""
        if not self.snapshot.complete:
            return ("This report is incomplete, because git's history and the session transcripts were not read.",)
        repository = self.snapshot.evidence(Repository)
        return repository.limits if repository else ()

    @lazy
    def by_path(self) -> dict[str, list[Finding]]:
        found: dict[str, list[Finding]] = {}
        for finding in self.findings:
            found.setdefault(finding.path, []).append(finding)
        return found

    @lazy
    def groups(self) -> list[Group]:
        return [*(Group(row.id, (row,)) for row in self.proposed), *grouped(self.snapshot, self.findings)]

    def finding(self, key: str) -> Finding:
        for finding in (*self.findings, *self.dismissed):
            if finding.id == key:
                return finding
        raise Refusal(f"No finding has the id “{key}”. It may be mended already; `memtend audit` lists the ids.")
