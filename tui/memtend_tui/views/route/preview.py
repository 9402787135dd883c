"""The box that shows what the routing wizard would write. It hands out the very plan that it shows."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from rich.cells import cell_len

from memtend_engine import Refusal
from memtend_engine.features.routing import (
    NOT_WRITTEN,
    Case,
    Suggestion,
    WizardState,
    WizardStep,
    filing_intent,
    impact,
    outcome,
)
from memtend_engine.findings import Finding
from memtend_engine.model import Document, Snapshot
from memtend_engine.workspace import Preview, Workspace
from memtend_tui.jobs import in_thread
from memtend_tui.session.session import Session
from memtend_tui.views.route.rows import INTRODUCTION, file_lines, suggestion_line
from memtend_tui.widgets.diff import READING_SECONDS, diff_lines, notice_lines, visible_diffs
from memtend_tui.widgets.reader import Line, Reader, first_text_line, source_lines
from memtend_tui.widgets.text import ACCENT, BAD, CAUTION, QUIET, line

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
