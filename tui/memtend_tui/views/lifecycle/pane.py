"""Patterns by stage and by agent, who owns CLAUDE.md, and the guided audit."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from memtend_engine import Refusal
from memtend_engine.audit import SAVING_REPORT, AuditStep, has_tag
from memtend_engine.features.lifecycle import (
    Destination,
    Lesson,
    agent_stores,
    annotating,
    archiving_entries,
    audit_status,
    capturing,
    categories,
    confirming_entry,
    destinations,
    elevating,
    gist,
    holding_at,
    is_due,
    lessons,
    marking_impact,
    new_agent,
    promoting,
    restoring,
    retiring_copies,
)
from memtend_engine.findings import Finding, Tag
from memtend_engine.model import Document, Role
from memtend_engine.store import REASONS, patterns_of
from memtend_engine.text import Basis, Owner, Stage, counted, quoted, slug
from memtend_tui.session.session import Session, View
from memtend_tui.views.lifecycle.rows import (
    MATRIX,
    PAGES,
    SECTIONS,
    STAGES,
    AgentsRow,
    PatternList,
    SectionRow,
    StageDivider,
    draw_matrix_row,
    draw_row,
    finding_lines,
    is_at,
    key_of,
    lesson_lines,
    matrix_columns,
    matrix_header,
    page_listing,
    section_lines,
    step_listing,
)
from memtend_tui.widgets.box import Bar, Box
from memtend_tui.widgets.choices import Choices, Option
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.screens import Hints
from memtend_tui.widgets.text import ACCENT, CAUTION, QUIET, line

_OTHER = "\0"
_REASON_HINTS = ("a code change made it obsolete", "a newer pattern says otherwise", "it no longer applies")


async def _choose_or_type(shell: Session, title: str, choices: Sequence[tuple[str, str]], other: str) -> str | None:
    answer = await shell.choose(title, [*choices, (f"{other}…", _OTHER)])
    return await shell.ask_text(other) if answer == _OTHER else answer


async def _category(shell: Session, document: Document) -> str | None:
    known = [(name, name) for name in categories(document)]
    return await _choose_or_type(shell, "Under which category?", [*known, ("No category", "")], "A new category")


async def annotate(shell: Session, row: SectionRow) -> None:
    section = row.section
    if section.basis in (Basis.ANNOTATION, Basis.BLOCK):
        raise Refusal(f"“{section.heading}” has its {section.basis} already")
    owners = [
        ("The project\tyours to edit", Owner.PROJECT),
        ("The framework\tnever written from here", Owner.FRAMEWORK),
    ]
    if owner := section.owner or await shell.choose(f"Who owns “{section.heading}”?", owners):
        await shell.review(annotating(row.document.path, section.heading, owner))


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


def _answers(row: AgentsRow | None) -> Hints:
    """What can become of a row, as (action, words)."""
    if isinstance(row, SectionRow):
        fix = [("fix", "mark who owns it")] if row.section.basis in (None, Basis.TABLE) else []
        return (*fix, ("edit", "edit"))
    if isinstance(row, Finding):
        fix = [("fix", "fix it")] if row.fixes else []
        return (*fix, ("archive", "archive the pattern"), ("edit", "edit"))
    if not isinstance(row, Lesson):
        return ()
    if row.archived:
        return (("archive", "restore it"),)
    can_promote = row.copies and row.stage is Stage.ACTIVE and not row.lead.is_memory
    return (
        *([("promote", "promote")] if can_promote else []),
        ("elevate", "retire the copies" if row.stated and row.copies else "elevate"),
        ("archive", "archive"),
        ("verify", "still true"),
        ("framework", "not framework" if row.affects_framework else "framework"),
    )


class LifecyclePane(View):
    OWN_KEYS: ClassVar[dict[str, str]] = {"f": "fix"}
    COMMANDS_HERE: ClassVar[dict[str, str]] = {"new_agent": "New agent from the template"}
    DEFAULT_CSS = """
    LifecyclePane #patterns { height: 9fr; }
    LifecyclePane #evidence { height: 8fr; }
    .narrow LifecyclePane Choices { display: none; }
    .wide LifecyclePane #patterns { height: 1fr; width: 3fr; }
    .wide LifecyclePane #evidence { height: 1fr; width: 2fr; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.pages = Bar()
        self.rows = PatternList(
            self._draw,
            key=key_of,
            selectable=lambda row: not isinstance(row, StageDivider),
            moved=self._show_evidence,
            empty="Scanning…",
            id="patterns",
            classes="open",
        )
        self.evidence = Reader("Evidence", id="evidence", classes="open")
        self.choices = Choices(rows=1)
        self.page = STAGES
        self.step: AuditStep | None = None
        self._query = ""
        self._agents: Sequence[str] = ()

    def compose(self) -> ComposeResult:
        yield self.pages
        with Container(classes="split"):
            yield from (self.rows, self.evidence)
        yield self.choices

    def boxes(self) -> Sequence[Box]:
        return (self.rows, self.evidence)

    def hints(self) -> Hints:
        if self.step:
            return (
                ("open", "report" if self.step is _STEPS[-1] else "next step"),
                ("back", "back"),
                ("cancel", "stop"),
            )
        return (("next", "next page"), ("add", "capture"), ("audit", "audit"), ("filter", "filter"))

    def menu(self) -> Hints:
        is_live = isinstance(row := self.rows.current, Lesson) and not row.archived
        return (
            *_answers(row),
            *[("move", "Promote it and take it off the active list")] * is_live,
            ("add", "Capture a pattern"),
            *self.COMMANDS_HERE.items(),
            ("audit", "Walk through the agents' audit"),
            ("filter", "Filter by word, agent or category"),
        )

    # Showing

    def _draw(self, row: AgentsRow, width: int) -> Text:
        if self.rows.has_header:
            agents = matrix_columns(self._agents, width)
            if isinstance(row, Lesson):
                return draw_matrix_row(row, agents, width)
            return matrix_header(agents, len(self._agents) - len(agents), width)
        return draw_row(row, width)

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
        options = [Option(self.key_for(action), words) for action, words in _answers(row)]
        self.choices.show("What should happen?" if options else "", options)
        if isinstance(row, Lesson):
            self.shell.select(row.lead.document.path, row.lead.pattern.line)
            self.evidence.show(lesson_lines(row), title=f"Evidence: {row.stage}")
        elif isinstance(row, SectionRow):
            self.shell.select(row.document.path, row.section.line)
            self.evidence.show(section_lines(row), title=row.section.heading)
        elif isinstance(row, Finding):
            self.shell.select(row.path, row.line)
            self.evidence.show(finding_lines(self.shell.report.snapshot, row), title="Evidence")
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

    async def do_filter(self) -> None:
        query = await self.shell.ask_text("Show only patterns with", self._query, "a word, an agent or a category")
        self._turn_to(self.page, query=query or "")

    def do_cancel(self) -> None:
        if self.step or self._query:
            self._turn_to(self.page)

    def do_back(self) -> None:
        if self.step:
            at = _STEPS.index(self.step)
            self._turn_to(self.page, _STEPS[at - 1] if at else None)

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
        lesson = self._lesson()
        path, text = lesson.lead.document.path, lesson.text
        if lesson.archived:
            raise Refusal("It is archived. X restores it.")
        if stated := lesson.stated:
            message = f"{self.shell.snapshot.project.short(stated.path)}:{stated.line} says {quoted(stated.text)}."
            ways = [
                *([("Retire the agents' copies", True)] if lesson.copies else []),
                ("Choose a place even so", False),
            ]
            retire = await self.shell.choose("It is there already", ways, message)
            if retire:
                await self.shell.review(retiring_copies(path, text, lesson.under))
            if retire is not False:
                return
        places = [(f"{to.name}\t{'rule' if to.is_rule else 'section'}", to) for to in destinations(self.shell.snapshot)]
        new_rule = Destination("", is_rule=True)
        to = await self.shell.choose(
            f"Elevate {quoted(text)} into", [*places, ("A new rule…\tin .claude/rules", new_rule)]
        )
        if to == new_rule:
            name = await self.shell.ask_text("The rule's name", slug(lesson.lead.pattern.category))
            to = None if name is None else Destination(name, is_rule=True)
        if to is None:
            return
        fates = [("Keep them", False), ("Retire them\tinto each agent's archive", True)]
        copies = counted(len(lesson.copies), "copy")
        retire = await self.shell.choose(f"The agents have {copies}", fates) if lesson.copies else False
        if retire is not None:
            await self.shell.review(elevating(path, text, to, under=lesson.under, retire=retire))

    async def do_archive(self) -> None:
        lesson = self._lesson()
        entries, lead = lesson.entries, lesson.lead
        if lesson.archived:
            category = "" if lead.is_memory or lead.pattern.under else await _category(self.shell, lead.document)
            if category is not None:
                await self.shell.review(restoring(lead, category))
            return
        if len(entries) > 1:
            each = [(f"{entry.place}\t{entry.pattern.text}", (entry,)) for entry in entries]
            entries = await self.shell.choose("Archive which?", [(f"All {len(entries)}", entries), *each]) or ()
        if entries:
            reasons = [(f"{reason}\t{hint}", reason) for reason, hint in zip(REASONS, _REASON_HINTS, strict=True)]
            title = f"Why archive {quoted(entries[0].pattern.text)}?"
            if (reason := await _choose_or_type(self.shell, title, reasons, "My own words")) is not None:
                await self.shell.review(archiving_entries(entries, reason))

    def do_delete(self) -> None:
        raise Refusal("Patterns are archived rather than deleted: X. To delete the whole file, go to Index (2).")

    async def do_verify(self) -> None:
        await self.shell.review(confirming_entry(self._lesson().lead))

    async def do_framework(self) -> None:
        lesson = self._lesson()
        await self.shell.review(marking_impact(lesson.lead.document.path, lesson.text, not lesson.affects_framework))

    async def do_add(self) -> None:
        snapshot = self.shell.snapshot
        agents = [
            (f"{document.store.name}\t{counted(len(patterns_of(document)), 'entry')}", document.path)
            for document in snapshot.with_role(Role.AGENT)
        ]
        path = (
            await self.shell.choose("Capture a pattern for", [*agents, ("A new agent…", _OTHER)]) if agents else _OTHER
        )
        if path == _OTHER:
            await self.do_new_agent()
            return
        if path is None:
            return
        memories = sorted(snapshot.with_role(Role.MEMORY), key=lambda memory: -memory.mtime)
        sources = [("Type it…", ""), *((f"{memory.stem}\t{gist(memory)}", gist(memory)) for memory in memories)]
        start = await self.shell.choose("By hand, or from a memory", sources) if memories else ""
        if start is None or (text := await self.shell.ask_text("The pattern, in one line", start)) is None:
            return
        if (category := await _category(self.shell, snapshot.require(path))) is not None:
            await self.shell.review(capturing(path, text, category))

    async def do_new_agent(self) -> None:
        name = await self.shell.ask_text("The new agent's name", placeholder="such as qa")
        if (
            name is not None
            and (persona := await self.shell.ask_text("Its persona", placeholder="optional")) is not None
        ):
            await self.shell.review(new_agent(name, persona))

    def do_apply(self) -> None:
        raise Refusal("No change is showing. Each choice, and the menu (.), shows its change first.")

    async def do_fix(self) -> None:
        row = self.rows.current
        if isinstance(row, SectionRow):
            await annotate(self.shell, row)
        elif not isinstance(row, Finding) or not row.fixes:
            raise Refusal("There is no automatic fix for this. e edits the file, and X archives the pattern.")
        else:
            fixes = [(fix.title, fix) for fix in row.fixes]
            if fix := await self.shell.choose("Which fix?", fixes) if fixes[1:] else row.fixes[0]:
                await self.shell.review(fix, [row.id])
