"""Which rows the queue shows: all of them, the members of one, or those that match; skipped ones last."""

from memtend_engine.audit import Group, Report
from memtend_engine.findings import Finding
from memtend_engine.text import counted
from memtend_tui.views.triage.detail import has_memory
from memtend_tui.views.triage.rows import problem, totals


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

    def when_empty(self, report: Report) -> str:
        if self.query:
            return "Nothing matches."
        if not report.complete:
            return "Still checking…"
        focus = report.snapshot.project.focus
        within = f" in {report.snapshot.project.short(focus)}" if focus else ""
        return f"Nothing to mend{within}." if has_memory(report.snapshot) else "No memory found."

    def title(self, report: Report, ticked: int) -> tuple[str, str]:
        """And an aside that stays whole."""
        hidden = 0 if self.opened or self.query or ticked or not report.complete else report.hidden_conventions
        asides = (
            f"{ticked:,} ticked" if ticked else "",
            f"/{self.query}" if self.query else "",
            "" if report.complete else "still checking…",
            f"{counted(hidden, 'style note')} hidden (!)" if hidden else "",
        )
        what = problem(self.opened) if self.opened else totals(report) or "Findings"
        return what, "".join(f" · {aside}" for aside in asides if aside)


def _matches(finding: Finding, words: list[str]) -> bool:
    place = "/".join(finding.path.split("/")[-2:])
    text = f"{finding.severity} {finding.rule} {place} {finding.message} {finding.cause or ''}".casefold()
    return all(word in text for word in words)
