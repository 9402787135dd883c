"""The box that shows a change. It hands out the very plan that it shows, for a key to apply."""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from memtend_engine import Refusal
from memtend_engine.audit import SMALL_STORE, new_warnings, pushed_past_limit
from memtend_engine.findings import Finding
from memtend_engine.model import Snapshot
from memtend_engine.plans import FileDiff, Guard, Guarded, Intent
from memtend_engine.workspace import Preview
from memtend_tui.jobs import computed
from memtend_tui.session.session import View
from memtend_tui.widgets.diff import diff_lines, notice_lines, short_name, size_of, visible_diffs
from memtend_tui.widgets.reader import Line, Reader
from memtend_tui.widgets.text import BAD, line

if TYPE_CHECKING:
    from memtend_engine.matching import Loss

_MOST_FILES = 50
# In a large store, work waits until the cursor rests, so that it never slows a move.
_REST_SECONDS = 0.06
_LONG_REST_SECONDS = 0.3


class Subject(NamedTuple):
    """A change to show. `key` is equal for the same change, whichever scan it came from."""

    key: Hashable
    heading: str
    intent: Intent
    is_small: bool
    instead: Callable[[str], Iterable[Line]] | None = None
    """For a change that the user has not asked for: what to show in its place, given what stands in its way."""


@dataclass
class Planned:
    """`refusal` is why it cannot be applied, and `doubt` why it should not be unless the user asks for it."""

    preview: Preview | None
    refusal: str = ""
    doubt: str = ""
    diffs: Sequence[FileDiff] = ()
    lost: Sequence["Loss"] = ()
    warnings: Sequence[Finding] | None = None


@dataclass
class _Showing:
    subject: Subject
    snapshot: Snapshot
    planned: Planned | None = None
    awaited: asyncio.Event = field(default_factory=asyncio.Event)
    over: asyncio.Event = field(default_factory=asyncio.Event)

    async def rest(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.awaited.wait(), seconds)


class FixPreview:
    def __init__(self, pane: View) -> None:
        self.box = Reader("Fix", id="fix")
        self._pane = pane
        self._snapshot: Snapshot | None = None
        self._known: dict[Hashable, Planned] = {}
        self._showing: _Showing | None = None

    @property
    def obstacle(self) -> str:
        """Why the change on screen is not there to be applied."""
        showing = self._showing
        if showing is None or showing.planned is None:
            return ""
        return showing.planned.refusal or (showing.planned.doubt if showing.subject.instead else "")

    @property
    def is_withheld(self) -> bool:
        return bool(self.obstacle and self._showing and self._showing.subject.instead)

    def say(self, title: str, lines: Iterable[Line]) -> None:
        """Show something that is no change."""
        self._stop()
        self.box.show(lines, title=title)

    def show(self, subject: Subject) -> None:
        before, snapshot = self._showing, self._pane.shell.snapshot
        is_same = before is not None and before.subject.key == subject.key
        if is_same and before and before.awaited.is_set() and not before.over.is_set():
            return  # a key is waiting for the plan on screen, so a scan must not take it away
        self._stop()
        if snapshot is not self._snapshot:
            self._snapshot, self._known = snapshot, {}
        showing = self._showing = _Showing(subject, snapshot)
        if subject.key not in self._known and subject.is_small and len(snapshot.documents) < SMALL_STORE:
            self._known[subject.key] = self._plan(snapshot, subject.intent)
        if subject.key in self._known:
            self._draw(showing, self._known[subject.key], keep_place=is_same)
        elif is_same and before and before.planned:
            self._draw(showing, before.planned, keep_place=True)
        else:
            self.box.show((), title=subject.heading)
        self._pane.in_background("preview", partial(self._finish, showing, is_same))

    async def settled(self) -> tuple[Planned, bool]:
        """The plan on screen once its new warnings are in, and whether it was there to be read in full."""
        showing = self._showing
        if showing is None:
            raise Refusal("No change is on screen.")
        seen = showing.planned
        if not seen or seen.warnings is None:
            showing.awaited.set()
            await showing.over.wait()
        planned = showing.planned
        if self._showing is not showing or planned is None:
            raise Refusal("The queue moved on before the change was ready, so nothing was applied.")
        if self.obstacle:
            raise Refusal(self.obstacle)
        is_as_seen = seen is None or seen.diffs == planned.diffs
        return planned, is_as_seen and planned.warnings == [] and self.box.shows_all

    def _stop(self) -> None:
        if self._showing:
            self._showing.over.set()
            self._showing = None
        self._pane.workers.cancel_group(self._pane, "preview")

    def _plan(self, snapshot: Snapshot, intent: Intent) -> Planned:
        try:
            preview = self._pane.shell.workspace.preview(intent, snapshot)
        except Refusal as refusal:
            return Planned(None, str(refusal))
        _, plan, objections = preview
        if stopping := [objection for objection in objections if objection.guard is not Guard.OUTSIDE]:
            return Planned(None, str(Guarded(stopping)))
        if not plan.changes:
            return Planned(None, " ".join(plan.notes) or "It would change nothing.")
        too_long = pushed_past_limit(snapshot, filter(None, plan.outcome.values()))
        doubt = f"Not recommended here: {too_long}." if too_long else str(Guarded(objections))
        glimpse = replace(plan, changes=plan.changes[:_MOST_FILES])
        diffs = visible_diffs(glimpse, snapshot.project, context=2 if self._pane.app.size.height > 30 else 1)
        return Planned(preview, "", doubt, diffs, preview.losses())

    async def _finish(self, showing: _Showing, keep_place: bool) -> None:
        subject, snapshot, known = showing.subject, showing.snapshot, self._known
        try:
            if subject.key not in known:
                await showing.rest(_REST_SECONDS)
                known[subject.key] = await computed(lambda _: self._plan(snapshot, subject.intent))
                self._draw(showing, known[subject.key], keep_place=keep_place)
            planned = known[subject.key]
            # A plan that is only glimpsed here goes to the review, which finds its warnings.
            if planned.warnings is None and planned.preview and len(planned.preview.plan.changes) <= _MOST_FILES:
                await showing.rest(_LONG_REST_SECONDS)
                plan = planned.preview.plan
                planned.warnings = await computed(lambda progress: new_warnings(snapshot, plan, progress=progress))
                if planned.warnings:
                    self._draw(showing, planned, keep_place=False)
        finally:
            showing.over.set()

    def _draw(self, showing: _Showing, planned: Planned, *, keep_place: bool) -> None:
        if showing is not self._showing:
            return
        showing.planned, subject = planned, showing.subject
        if subject.instead and self.obstacle:
            self.box.show(subject.instead(self.obstacle), title="Your call")
        elif planned.preview is None:
            self.box.show([line((planned.refusal, BAD))], title=subject.heading)
        else:
            snapshot, plan, _ = planned.preview
            notices = notice_lines(plan, planned.warnings or (), planned.lost, kind=subject.intent.kind)
            lines = chain(notices, diff_lines(planned.diffs, snapshot.project, partial(short_name, snapshot)))
            size = size_of(planned.diffs) if len(plan.changes) <= _MOST_FILES else f"{len(plan.changes):,} files"
            self.box.show(lines, title=subject.heading, aside=f" ({size})", keep_place=keep_place)
        self._pane.shell.show_hints()
