"""Patterns by stage and by agent, who owns CLAUDE.md, and the guided audit."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from memtend_engine import Refusal
from memtend_engine.audit import SAVING_REPORT, AuditStep, has_tag
from memtend_engine.features.lifecycle import (
    Lesson,
    agent_stores,
    audit_status,
    confirming_entry,
    holding_at,
    is_due,
    lessons,
    marking_impact,
    promoting,
)
from memtend_engine.findings import Finding, Tag
from memtend_engine.text import Basis, Stage
from memtend_tui.session.session import View
from memtend_tui.views.lifecycle import dialogs
from memtend_tui.views.lifecycle import rows as draw
from memtend_tui.views.lifecycle.pages import (
    MATRIX,
    PAGES,
    SECTIONS,
    STAGES,
    PatternList,
    is_at,
    page_listing,
    step_listing,
)
from memtend_tui.views.lifecycle.rows import AgentsRow, SectionRow, StageDivider
from memtend_tui.widgets.bar import Bar
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.screens import Hints
from memtend_tui.widgets.text import ACCENT, CAUTION, QUIET, line

_STEPS = list(AuditStep)
_STEP_AIMS = {
    AuditStep.CANDIDATES: "Patterns that meet a criterion for promotion, and are neither candidates nor elevated.",
    AuditStep.STALE: "Patterns that name code which has changed, have aged, or contradict another.",
    AuditStep.HYGIENE: "Missing sections, malformed entries, and what the instructions already say.",
}
_INTRODUCTION = (
    "An agent's MEMORY.md lists its Active Patterns, Promotion Candidates and Archived ones. A pattern that three "
    "agents hold, or five sessions confirm, can be elevated into CLAUDE.md or a rule.",
    "",
    "c captures a pattern, or starts an agent from the template.",
)


class LifecyclePane(View):
    COMMANDS_HERE: ClassVar[dict[str, str]] = {"new_agent": "New agent from the template"}
    DEFAULT_CSS = """
    LifecyclePane #patterns { height: 12fr; }
    LifecyclePane #evidence { height: 9fr; }
    .wide LifecyclePane #patterns { height: 1fr; width: 3fr; }
    .wide LifecyclePane #evidence { height: 1fr; width: 2fr; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.pages = Bar()
        self.rows = PatternList(
            self._draw,
            key=draw.key_of,
            selectable=lambda row: not isinstance(row, StageDivider),
            moved=self._show_evidence,
            empty="Scanning…",
            id="patterns",
            classes="open",
        )
        self.evidence = Reader("Evidence", id="evidence")
        self.page = STAGES
        self.step: AuditStep | None = None
        self._query = ""
        self._agents: Sequence[str] = ()

    def compose(self) -> ComposeResult:
        yield self.pages
        with Container(classes="split"):
            yield from (self.rows, self.evidence)

    def boxes(self) -> Sequence[Box]:
        return (self.rows, self.evidence)

    def hints(self) -> Hints:
        row = self.rows.current
        if self.step:
            onward = ("open", "report" if self.step is _STEPS[-1] else "next step")
            acts = (("apply", "fix"), ("archive", "archive"), ("edit", "edit")) if row else ()
            return (*acts, onward, ("back", "back"), ("cancel", "stop"), ("undo", "undo"))
        always = (("next", "page"), ("add", "capture"), ("audit", "audit"), ("filter", "filter"), ("edit", "edit"))
        if isinstance(row, SectionRow):
            return (*([("apply", "annotate")] if row.section.basis in (None, Basis.TABLE) else []), *always)
        if not isinstance(row, Lesson):
            return always[:2]
        if row.archived:
            return (("archive", "restore"), *always)
        first = ("promote", "promote") if row.stage is Stage.ACTIVE else ("move", "move")
        return (
            *([first] if row.copies and row.stage is not Stage.ELEVATED and not row.lead.is_memory else []),
            ("elevate", "retire" if row.stated and row.copies else "elevate"),
            ("archive", "archive"),
            *always[:3],
            *(("verify", "still true"), ("framework", "framework"), *always[3:], ("undo", "undo")),
        )

    # Showing

    def _draw(self, row: AgentsRow, width: int) -> Text:
        if self.rows.has_header:
            agents = draw.matrix_columns(self._agents, width)
            if isinstance(row, Lesson):
                return draw.draw_matrix_row(row, agents, width)
            return draw.matrix_header(agents, len(self._agents) - len(agents), width)
        return draw.draw_row(row, width)

    def refill(self, keep: bool = True) -> None:
        self.rows.has_header = self.page == MATRIX and not self.step
        report = self.shell.report
        listing = (
            step_listing(report, self.step) if self.step else page_listing(report.snapshot, self.page, self._query)
        )
        title, rows, self.rows.empty, self._agents = listing
        self.rows.set_title(title, f" · /{self._query}" if self._query and not self.step else "")
        self.rows.fill(rows, keep=keep)
        self._show_header()
        self._show_evidence()

    def _show_header(self) -> None:
        snapshot = self.shell.report.snapshot
        names = [*(f"{n} {step}" for n, step in enumerate(_STEPS, 1)), "4 Report"] if self.step else PAGES
        at = _STEPS.index(self.step) if self.step else PAGES.index(self.page)
        tabs = [(f"[{name}]", f"bold {ACCENT}") if n == at else (f" {name} ", QUIET) for n, name in enumerate(names)]
        status = line()
        if snapshot.complete and agent_stores(snapshot) and not self.step:
            status = line((f"{audit_status(snapshot)} ", CAUTION if is_due(snapshot) else QUIET))
        self.pages.show(line(" Audit: " if self.step else " ", *tabs), status)

    def _show_evidence(self) -> None:
        row = self.rows.current
        if isinstance(row, Lesson):
            self.shell.select(row.lead.document.path, row.lead.pattern.line)
            self.evidence.show(draw.lesson_lines(row), title=f"Evidence: {row.stage}")
        elif isinstance(row, SectionRow):
            self.shell.select(row.document.path, row.section.line)
            self.evidence.show(draw.section_lines(row), title=row.section.heading)
        elif isinstance(row, Finding):
            self.shell.select(row.path, row.line)
            self.evidence.show(draw.finding_lines(self.shell.report.snapshot, row), title="Evidence")
        elif self.step:
            self.evidence.show([line(_STEP_AIMS[self.step])], title=self.step)
        else:
            self.evidence.show([line(text) for text in _INTRODUCTION], title="Agents")

    def entered(self) -> None:
        path, number = self.shell.selected, self.shell.selected_line
        if not self.step:
            self.rows.go_to(lambda row: is_at(row, path, number))
        self._show_evidence()

    def reveal(self, finding: Finding) -> None:
        self._turn_to(SECTIONS if has_tag(finding, Tag.OWNERSHIP) else STAGES)
        self.rows.go_to(lambda row: is_at(row, finding.path, finding.line))
        self._show_evidence()

    # Moving about

    def _turn_to(self, page: str, step: AuditStep | None = None, query: str = "") -> None:
        keep = SECTIONS not in (page, self.page) and not step and not self.step and query in ("", self._query)
        self.page, self.step, self._query = page, step, query
        self.refill(keep)

    def do_next(self, steps: int = 1) -> None:
        if self.step:
            self._turn_to(self.page, _STEPS[(_STEPS.index(self.step) + steps) % len(_STEPS)])
        else:
            self._turn_to(PAGES[(PAGES.index(self.page) + steps) % len(PAGES)], query=self._query)

    def do_previous(self) -> None:
        self.do_next(-1)

    async def do_filter(self) -> None:
        query = await self.shell.ask_text("Show only patterns with", self._query, "a word, an agent or a category")
        self._turn_to(self.page, query=query or "")

    def do_cancel(self) -> None:
        if self.step or self._query:
            self._turn_to(self.page)

    def do_back(self) -> None:
        if self.step:
            self._turn_to(self.page, [None, *_STEPS][_STEPS.index(self.step)])

    def do_audit(self) -> None:
        if not agent_stores(self.shell.snapshot):
            raise Refusal("This project has no per-agent memory to audit")
        self._turn_to(self.page, _STEPS[0])
        self.shell.say("Deal with what you like at each step; Enter goes on, and ends in the report.")

    async def do_open(self) -> None:
        row = self.rows.current
        if self.step is _STEPS[-1]:
            if await self.shell.review(SAVING_REPORT):
                self._turn_to(self.page)
        elif self.step:
            self.do_next()
        elif isinstance(row, Lesson) and len(row.entries) > 1:
            copies = [(f"{entry.place}\t{entry.pattern.text}", entry) for entry in row.entries]
            if entry := await self.shell.choose("Edit which copy?", copies):
                await self.shell.edit(entry.document.path, entry.pattern.line)
        elif row:
            await self.shell.edit(self.shell.document.path, self.shell.selected_line)

    # Acting

    def _lesson(self) -> Lesson:
        row, snapshot = self.rows.current, self.shell.report.snapshot
        if isinstance(row, Finding):
            entry = holding_at(snapshot, snapshot.require(row.path), row.line)
            row = next(lesson for lesson in lessons(snapshot) if entry in lesson.entries)
        if not isinstance(row, Lesson):
            raise Refusal("Select a pattern first")
        return row

    async def do_promote(self, move: bool = False) -> None:
        lesson = self._lesson()
        await self.shell.review(promoting(lesson.lead.document.path, lesson.text, under=lesson.under, move=move))

    async def do_move(self) -> None:
        await self.do_promote(move=True)

    async def do_elevate(self) -> None:
        await dialogs.elevate(self.shell, self._lesson())

    async def do_archive(self) -> None:
        lesson = self._lesson()
        if lesson.archived:
            await dialogs.restore(self.shell, lesson.lead)
        else:
            await dialogs.archive(self.shell, lesson.entries)

    def do_delete(self) -> None:
        raise Refusal("Patterns are archived rather than deleted: X. To delete the whole file, go to Index (2).")

    async def do_verify(self) -> None:
        await self.shell.review(confirming_entry(self._lesson().lead))

    async def do_framework(self) -> None:
        lesson = self._lesson()
        await self.shell.review(marking_impact(lesson.lead.document.path, lesson.text, not lesson.affects_framework))

    async def do_add(self) -> None:
        await dialogs.capture(self.shell)

    async def do_new_agent(self) -> None:
        await dialogs.add_agent(self.shell)

    async def do_apply(self) -> None:
        row = self.rows.current
        if isinstance(row, SectionRow):
            await dialogs.annotate(self.shell, row)
        elif not isinstance(row, Finding):
            raise Refusal("p promotes a pattern, P elevates it and X archives it.")
        elif not row.fixes:
            raise Refusal("There is no automatic fix for this. e edits the file, and X archives the pattern.")
        else:
            fixes = [(fix.title, fix) for fix in row.fixes]
            if fix := await self.shell.choose("Which fix?", fixes) if fixes[1:] else row.fixes[0]:
                await self.shell.review(fix, [row.id])
