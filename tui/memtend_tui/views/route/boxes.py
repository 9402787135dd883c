"""The parts of the routing wizard: what is typed, the rows, and the box that shows what would be written."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual import events

from memtend_engine import Refusal
from memtend_engine.features.routing import (
    NOT_WRITTEN,
    Case,
    Filing,
    Layer,
    Suggestion,
    WizardAnswer,
    WizardState,
    WizardStep,
    fact_title,
    filing_intent,
    impact,
    open_details,
    outcome,
)
from memtend_engine.findings import Finding
from memtend_engine.matching import Match
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import visible_diffs
from memtend_engine.workspace import Preview, Workspace
from memtend_tui.jobs import in_thread
from memtend_tui.session.session import Session
from memtend_tui.widgets.diff import READING_SECONDS, diff_lines, notice_lines
from memtend_tui.widgets.editor import Editor
from memtend_tui.widgets.reader import Hanging, Line, Reader, first_text_line, source_lines
from memtend_tui.widgets.text import ACCENT, BAD, CAUTION, GOOD, QUIET, fit, line

_CRUMBS = {
    "Fact": (WizardStep.FACT,),
    "Layer": (WizardStep.LAYER,),
    "Kind": (WizardStep.KIND, WizardStep.UPDATE),
    "Place": (WizardStep.PLACE, WizardStep.STAR),
    "Review": (WizardStep.REVIEW,),
}
_LAYERS = {
    Layer.WIKI: "about the world",
    Layer.CONFIG: "agent behaviour",
    Layer.SESSION: "only for this conversation",
    Layer.SKIP: "in the repository already",
}
INTRODUCTION: tuple[Line, ...] = (
    line("Each fact goes to one layer, where the next agent will look for it."),
    line(),
    *(
        Hanging(line((f" {name:<13}", ACCENT)), line(about, (f"  {example}", QUIET)))
        for name, about, example in (
            ("World", "people, tools, decisions", "“We chose SQLite for its one file.”"),
            ("Behaviour", "rules, skills, schedules", "“Ask before deleting a branch.”"),
            ("Conversation", "is not written down     ", "“We are looking at line 42.”"),
        )
    ),
    line(),
    line(("To refile something that is already written, select it and press m.", QUIET)),
)


def crumbs(step: WizardStep) -> str:
    return " › ".join(f"[{name}]" if step in steps else name for name, steps in _CRUMBS.items())


def draw_answer(answer: WizardAnswer | None, width: int) -> Text:
    if answer is None:
        return line((fit("Choose with j and k", width), QUIET))
    left = width if not answer.aside or width < 58 else 46 if answer.then.step is WizardStep.KIND else 33
    return line(fit(answer.label, left), (fit(answer.aside, width - left), QUIET))


def draw_match(snapshot: Snapshot, match: Match, width: int) -> Text:
    document = snapshot.find(match.path)
    place = fit(f"{document.label if document else ''}:{match.line}", min(28, width // 2))
    score = (f"{match.score:3}% ", f"bold {CAUTION}" if match.is_same else QUIET)
    return line(score, place, " ", (fit(match.text, width - len(place) - 6), QUIET))


def suggestion_line(suggestion: Suggestion) -> Text:
    lead = ("Suggested: ", f"bold {GOOD}") if suggestion.sure else ("Unsure; perhaps ", f"bold {CAUTION}")
    return line(lead, f"{_LAYERS[suggestion.case.layer]}, because {suggestion.reason}.")


def file_lines(action: str, name: str, readers: str, column: int, width: int) -> Iterator[Hanging]:
    """The readers stand in a column, or as near it as they fit, or else whole on the next line."""
    gutter = line((f" {action:<7}", {"create": GOOD, "delete": BAD}.get(action, CAUTION)))
    room = width - len(gutter) - 3 - cell_len(readers)
    if cell_len(name) <= room:
        yield Hanging(gutter, line(fit(name, min(column, room)), (f"  {readers}", QUIET)))
        return
    yield Hanging(gutter, line(name))
    if readers:
        yield Hanging(line(" " * len(gutter)), line((f"seen by {readers}", QUIET)))


_LONGEST_WAIT = 10


class Foreseen(NamedTuple):
    """Where a state leads: the lines to show, and the very plan that they show."""

    state: WizardState
    lines: list[Line]
    preview: Preview | None = None
    warnings: Sequence[Finding] = ()
    needs_reading: bool = False


class FilingPreview:
    def __init__(self) -> None:
        self.box = Reader()
        self.unasked: WizardState | None = None
        """A state that was reached without asking for the layer, and so says why that layer was chosen."""
        self._shown: Foreseen | None = None
        self._is_drawn = asyncio.Event()
        self._changed_at = float("-inf")

    def _shows(self, state: WizardState) -> bool:
        return self._shown is not None and self._shown.state == state

    def outdate(self) -> None:
        self._is_drawn.clear()

    def introduce(self, note: Document | None) -> None:
        """`note` is the one whose lesson is about to be typed."""
        if note:
            self.box.show(source_lines(note, first_text_line(note)), title=note.label)
        else:
            self.box.show(INTRODUCTION, title="Where will the next agent look?")

    def explain_key(self, key: str) -> None:
        self.box.show([line(f"Keys type text here. If you meant the key {key}, press esc and then {key}.")], title="")

    async def show(self, shell: Session, state: WizardState, leads_to: WizardState, suggestion: Suggestion) -> None:
        """`leads_to` is where the answer under the cursor would take the wizard from `state`."""
        is_review, width = state.step is WizardStep.REVIEW, self.box.size.width
        new = await in_thread(_foresee, shell.workspace, shell.snapshot, leads_to, suggestion, width, is_review)
        is_explained = state.step is WizardStep.LAYER or (state == self.unasked and not new.needs_reading)
        self.box.show(
            [suggestion_line(suggestion), *new.lines] if is_explained else new.lines,
            title=filing_intent(state.filing).title if is_review else "Would go to",
            keep_place=self._shows(state),
        )
        if is_review and self._shown and self._shows(new.state) and self._shown.lines != new.lines:
            self._changed_at = time.monotonic()
        self._shown = new if is_review else None
        self._is_drawn.set()

    async def settled(self, state: WizardState) -> Foreseen:
        """A key that was typed ahead waits for the plan, and does not count if the plan removes or warns."""
        was_seen = self._shows(state)
        if not was_seen:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_drawn.wait(), _LONGEST_WAIT)
        if self._shown is None or not self._shows(state):
            raise Refusal("The review was not ready, so nothing was applied.")
        if (self._shown.needs_reading and not was_seen) or time.monotonic() - self._changed_at < READING_SECONDS:
            raise Refusal("Read the review first, then press the key again.")
        return self._shown


def _foresee(
    workspace: Workspace, snapshot: Snapshot, state: WizardState, suggestion: Suggestion, width: int, is_review: bool
) -> Foreseen:
    """What is lost and what to know, then the files and who sees each, the start-up cost and the diff."""
    if state.step is WizardStep.LAYER and not suggestion.sure:
        return Foreseen(state, [])
    try:
        state = outcome(snapshot, state, suggestion)
    except Refusal as refusal:
        return Foreseen(state, [line((str(refusal), QUIET))])
    if state.step is not WizardStep.REVIEW:
        case = state.filing.case
        has_reason = case is Case.ONE_OFF or state.step is WizardStep.REPHRASE
        return Foreseen(state, [line((NOT_WRITTEN[case] if has_reason else "Nothing is written here.", QUIET))])
    try:
        preview = workspace.preview(filing_intent(state.filing), snapshot)
    except Refusal as refusal:
        return Foreseen(state, [line((str(refusal), BAD if is_review else CAUTION))])
    plan, lost, warnings = preview.plan, preview.losses(), preview.new_warnings() if is_review else []
    effect, diffs = impact(snapshot, plan), visible_diffs(plan, snapshot.project)
    names = [snapshot.project.short(diff.path) for diff in diffs]
    links = {change.path for change in plan.changes if change.is_folder_link}
    lines = list(notice_lines(plan, warnings, lost))
    for diff, name in zip(diffs, names, strict=True):
        action = "link" if diff.path in links else diff.action
        lines += file_lines(action, name, effect.readers.get(diff.path, ""), max(map(cell_len, names)), width)
    lines += [line((effect.start_up, ACCENT)), line(), *diff_lines(diffs, snapshot.project)]
    return Foreseen(state, lines, preview, warnings, bool(lost or warnings or state.filing.taken_from))


_DETAILS = {
    "title": ("Title", "names the new file"),
    "why": ("Why?", "the reason; Enter skips"),
    "how": ("How to apply it?", "Enter skips"),
    "schedule": ("How often?", "every Friday at 9, or 0 9 * * 5"),
    "source": ("Source", "for the Timeline line"),
}


class FactEditor(Editor):
    """Enter is taken here, in turn with the letters, so that it never overtakes the end of the fact."""

    def __init__(self, submitted: Callable[[], object]) -> None:
        super().__init__(numbered=False)
        self._submitted = submitted

    async def _on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.stop()
            event.prevent_default()
            self._submitted()


async def ask_detail(shell: Session, filing: Filing, field: str | None) -> Filing | None:
    """Without a `field`, it first asks which."""
    field = field or await shell.choose("Change", [(title, name) for name, (title, _) in _DETAILS.items()])
    if not field:
        return None
    title, hint = _DETAILS[field]
    value = await shell.ask_text(title, fact_title(filing) if field == "title" else getattr(filing, field), hint)
    change: dict[str, Any] = {field: value}
    return None if value is None else filing._replace(**change)


async def ask_open_details(shell: Session, filing: Filing) -> Filing | None:
    for field in open_details(filing):
        if (answered := await ask_detail(shell, filing, field)) is None:
            return None
        filing = answered
    return filing
