"""What each page of the Agents view lists."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from memtend_engine.audit import AuditStep, Report, agenda
from memtend_engine.features.lifecycle import Lesson, lessons
from memtend_engine.instructions import main_instructions, outline
from memtend_engine.model import Snapshot
from memtend_engine.text import counted
from memtend_tui.views.lifecycle import rows as draw
from memtend_tui.views.lifecycle.rows import AgentsRow, SectionRow, StageDivider
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.text import line

STAGES, MATRIX, SECTIONS = PAGES = ("Stages", "Matrix", "Sections")


class Listing(NamedTuple):
    title: str
    rows: Sequence[AgentsRow]
    if_empty: str
    agents: Sequence[str] = ()


class PatternList(RowList[AgentsRow]):
    """With `has_header`, the first row stays on screen while the rest scrolls under it."""

    has_header = False

    def text_at(self, y: int) -> Text:
        if self.has_header and self.items and not y:
            return line("  ", self._draw(self.items[0], self.size.width - 2))
        return super().text_at(y)

    def _reveal(self) -> None:
        super()._reveal()
        if self.has_header and self.cursor == self.top:
            self.top = max(0, self.top - self.size.height // 2)


def step_listing(report: Report, step: AuditStep) -> Listing:
    findings = agenda(report.snapshot, report.findings)[step]
    idle = "Nothing here. Enter goes on." if report.complete else "Still checking…"
    return Listing(f"{step}: {len(findings):,} to look at", findings, idle)


def page_listing(snapshot: Snapshot, page: str, query: str) -> Listing:
    words = query.casefold().split()
    rows: list[AgentsRow] = []
    if page == SECTIONS:
        for document in main_instructions(snapshot):
            sections = [s for s in outline(snapshot, document) if all(w in s.heading.casefold() for w in words)]
            rows.append(StageDivider(snapshot.project.short(document.path), len(sections)))
            rows += [SectionRow(document, section) for section in sections]
        return Listing("Who owns each section", rows, "This project has no CLAUDE.md or AGENTS.md.")
    found = [lesson for lesson in lessons(snapshot) if _matches(lesson, words)]
    holdings = Counter(entry.agent for lesson in found for entry in lesson.copies)
    shared = Counter(agent for lesson in found if lesson.agents[1:] for agent in lesson.agents)
    # Those who share the most come first, so that a narrow screen cuts the least.
    agents = sorted(holdings, key=lambda agent: (-shared[agent], agent))
    if page == STAGES:
        rows = draw.by_stage(found)
    elif live := [lesson for lesson in found if not lesson.archived]:
        rows = [StageDivider("Agents", len(holdings)), *live]
    title = f"{counted(len(found), 'pattern')} in {counted(len(holdings), 'agent')}" if found else "Patterns"
    return Listing(title, rows, "Nothing matches." if words else "No agent has a pattern yet.", agents)


def _matches(lesson: Lesson, words: list[str]) -> bool:
    text = " ".join(f"{e.agent} {e.pattern.category} {e.pattern.text}" for e in lesson.entries) if words else ""
    return all(word in text.casefold() for word in words)


def is_at(row: AgentsRow, path: str | None, number: int) -> bool:
    if isinstance(row, Lesson):
        return any(e.document.path == path and e.pattern.line <= number <= e.pattern.last_line for e in row.entries)
    return isinstance(row, SectionRow) and (row.document.path, row.section.line) == (path, number)
