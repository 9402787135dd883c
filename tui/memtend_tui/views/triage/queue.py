"""Which rows the queue shows: all of them, the members of one, or those that match; skipped ones last."""

from memtend_engine.audit.groups import Group
from memtend_engine.audit.report import Report
from memtend_engine.model import Finding


class Queue:
    def __init__(self) -> None:
        self.query = ""
        self.opened: Group | None = None
        self._skipped: dict[str, None] = {}

    def skip(self, group: Group) -> None:
        self._skipped.pop(group.key, None)
        self._skipped[group.key] = None

    def rows(self, report: Report) -> list[Group]:
        groups = report.groups
        if opened := self.opened:
            self.opened = next((group for group in groups if group.key == opened.key), None)
        if self.opened:
            groups = [Group(finding.id, (finding,)) for finding in self.opened.findings]
        if words := self.query.casefold().split():
            matching = (g._replace(findings=tuple(f for f in g.findings if _matches(f, words))) for g in groups)
            groups = [group for group in matching if group.findings]
        if self._skipped:
            order = {key: n for n, key in enumerate(self._skipped, 1)}
            groups = sorted(groups, key=lambda group: order.get(group.key, 0))
        return groups


def _matches(finding: Finding, words: list[str]) -> bool:
    place = "/".join(finding.path.split("/")[-2:])
    text = f"{finding.severity} {finding.rule} {place} {finding.message} {finding.cause or ''}".casefold()
    return all(word in text for word in words)
