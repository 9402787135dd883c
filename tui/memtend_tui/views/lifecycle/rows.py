"""What each page of the Agents view lists, and the evidence shown for each row."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.text import Text

from memtend_engine.audit import AuditStep, Report, agenda
from memtend_engine.features.lifecycle import ENOUGH_AGENTS, ENOUGH_SESSIONS, Criterion, Holding, Lesson, lessons
from memtend_engine.findings import Finding
from memtend_engine.instructions import main_instructions, outline
from memtend_engine.matching import spelling_score
from memtend_engine.model import Document, Snapshot
from memtend_engine.text import Basis, OwnedSection, Owner, Stage, counted, listed
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.text import ACCENT, CAUTION, GOOD, QUIET, SEVERITY, fit, fit_name, line

_LAYERS = {"L1": "framework core", "L2": "framework templates", "L3": "project config", "L4": "project runtime"}
_OWNER_COLOURS = {Owner.FRAMEWORK: "magenta", Owner.PROJECT: GOOD, None: CAUTION}
_CELL = 4
_LEAST_TEXT = 26


class StageDivider(NamedTuple):
    title: str
    size: int


class SectionRow(NamedTuple):
    document: Document
    section: OwnedSection


AgentsRow = StageDivider | Lesson | SectionRow | Finding


def key_of(row: AgentsRow) -> tuple[str, ...]:
    if isinstance(row, Lesson):
        return row.text, row.lead.agent if row.archived else ""
    if isinstance(row, SectionRow):
        return row.document.path, row.section.heading
    return (row.title,) if isinstance(row, StageDivider) else (row.id,)


def by_stage(lessons: Sequence[Lesson]) -> list[AgentsRow]:
    """What waits for a decision comes first, and the long list of plain active patterns after it."""
    active = [lesson for lesson in lessons if lesson.stage is Stage.ACTIVE]
    groups = {
        "Active, ready to promote": [lesson for lesson in active if lesson.criteria],
        "Candidates": [lesson for lesson in lessons if lesson.stage is Stage.CANDIDATE],
        "Elevated": [lesson for lesson in lessons if lesson.stage is Stage.ELEVATED],
        "Active": [lesson for lesson in active if not lesson.criteria],
        "Archived": [lesson for lesson in lessons if lesson.archived],
    }
    rows: list[AgentsRow] = []
    for title, group in groups.items():
        rows += [StageDivider(title, len(group)), *group] if group else []
    return rows


def draw_row(row: AgentsRow, width: int) -> Text:
    if isinstance(row, StageDivider):
        return line((row.title, f"bold {ACCENT}"), (f" {row.size:,} " + "─" * width, QUIET))
    if isinstance(row, Lesson):
        aside = f"{len(row.agents)} agents" if len(row.agents) > 1 else row.lead.agent
        if row.criteria and Criterion.AGENTS not in row.criteria:
            aside = "framework" if row.affects_framework else f"{row.sessions} sessions"
        text = fit(row.text.replace("**", ""), width - 15)
        return line((text, QUIET if row.archived else ""), " ", (fit(aside, 14), GOOD if row.criteria else QUIET))
    if isinstance(row, SectionRow):
        section = row.section
        colour = _OWNER_COLOURS[section.owner]
        aside = "no annotation" if section.basis is Basis.TABLE else "managed block" * (section.basis is Basis.BLOCK)
        owner = fit(f"{section.layer or ''} {section.owner or 'unmarked'}".strip(), 14)
        return line((owner, colour), fit(section.heading, width - 15 - len(aside)), " ", (aside, QUIET))
    place = row.path.removesuffix("/MEMORY.md").rpartition("/")[2]
    return line(SEVERITY[row.severity], " ", fit(row.message, width - 17), " ", (fit_name(place, 11), QUIET))


def matrix_columns(agents: Sequence[str], width: int) -> Sequence[str]:
    return agents[: max(1, (width - _LEAST_TEXT) // _CELL)]


def _cell_width(agents: Sequence[str], width: int) -> int:
    return max(_CELL, min(max(map(len, agents), default=0) + 1, 10, (width * 3 // 5) // max(1, len(agents))))


def _short_names(agents: Sequence[str], size: int) -> list[str]:
    """Names that would be cut alike lose their vowels, or failing that get a number."""
    names: list[str] = []
    for n, agent in enumerate(agents, 1):
        options = (agent[:size], (agent[0] + re.sub("[aeiou_-]", "", agent[1:]))[:size], agent[-size:])
        rivals = [other[:size] for other in agents if other != agent]
        free = (option for option in options if option not in names and (option == agent or option not in rivals))
        names.append(next(free, str(n)))
    return names


def matrix_header(agents: Sequence[str], left_out: int, width: int) -> Text:
    cell = _cell_width(agents, width)
    names = "".join(fit(name, cell) for name in _short_names(agents, cell - 1))
    legend = f"{counted(left_out, 'agent')} not shown" if left_out else "● active  + candidate"
    return line((fit(legend, width - cell * len(agents)), QUIET), (names, "bold"))


def draw_matrix_row(lesson: Lesson, agents: Sequence[str], width: int) -> Text:
    cell, recorded = _cell_width(agents, width), {record.agent for record in lesson.records}
    row = line(fit(lesson.text.replace("**", ""), width - cell * len(agents) - 1), " ")
    for agent in agents:
        marks = "●" * (agent in lesson.agents) + "+" * (agent in recorded)
        row.append(fit(marks or "·", cell), (GOOD if lesson.criteria else "") if marks else QUIET)
    return row


def _criterion(is_met: bool, name: str, evidence: str) -> Text:
    return line(("[x] ", GOOD) if is_met else ("[ ] ", QUIET), (f"{name:<10}", "bold" if is_met else QUIET), evidence)


def lesson_lines(lesson: Lesson) -> Iterator[Text]:
    yield line((lesson.text, "bold"))
    lead, hint = lesson.lead, lesson.framework_hint
    if lesson.archived:
        yield line(f"Archived by {lead.agent}", f" on {lead.pattern.date}" if lead.pattern.date else "")
        yield line(("Reason: ", QUIET), lead.pattern.fields.get("reason") or "see the file")
        return
    met = lesson.criteria
    holders = f"{len(lesson.agents)} (needs {ENOUGH_AGENTS}): {', '.join(lesson.agents) or 'none has it active'}"
    yield _criterion(Criterion.AGENTS in met, "Agents", holders)
    yield _criterion(Criterion.SESSIONS in met, "Sessions", f"{lesson.sessions} (needs {ENOUGH_SESSIONS})")
    suggestion = f"perhaps, since it names {hint}; F sets it" if hint else "not set"
    yield _criterion(lesson.affects_framework, "Framework", "set by you" if lesson.affects_framework else suggestion)
    if stated := lesson.stated:
        yield line((f"In {lesson.snapshot.project.short(stated.path)}:{stated.line}", GOOD), f"  {stated.text}")
    for record in lesson.records:
        status = record.pattern.fields.get("status", "")
        yield line((f"Candidate at {record.place}", ACCENT), f"  {status or record.pattern.date or ''}")
    wordings: dict[str, list[Holding]] = {}
    for copy in lesson.copies:
        wordings.setdefault(copy.pattern.text, []).append(copy)
    for text, copies in wordings.items():
        places = listed([copy.place.replace("/MEMORY.md", "") for copy in copies], 8)
        if text != lesson.text:
            yield line((f"{spelling_score(text, lesson.text)}% alike at {places}  ", QUIET), text)
        else:
            under = f", under {lead.pattern.category}" if lead.pattern.category and not copies[1:] else ""
            yield line((f"In these words at {places}{under}", QUIET))


def section_lines(row: SectionRow) -> Iterator[Text]:
    section = row.section
    if section.owner and section.layer:
        owned = f"{section.layer}, {_LAYERS[section.layer]}"
        rule = "Nothing here writes into it." if section.owner is Owner.FRAMEWORK else "Patterns can be elevated here."
        yield line((owned, f"bold {_OWNER_COLOURS[section.owner]}"), f", by its {section.basis}. {rule}")
    else:
        yield line(("Nothing says who owns it.", CAUTION), " f marks its owner.")
    for text in row.document.lines[section.line : section.last_line]:
        if text.strip():
            yield line((text, QUIET))


def finding_lines(snapshot: Snapshot, finding: Finding) -> Iterator[Text]:
    yield line((f"{finding.rule}: ", "bold"), finding.message)
    for path, number in [(finding.path, finding.line), *finding.related[:6]]:
        document = snapshot.find(path)
        if document:
            yield line((f"{document.label}:{number}  ", QUIET), document.line(number).strip())
    for n, fix in enumerate(finding.fixes):
        yield line((" or: " if n else "Fix: ", ACCENT), fix.title)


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
        rows = by_stage(found)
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
