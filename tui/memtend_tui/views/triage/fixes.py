"""The box that shows a fix. It hands out the very plan that it shows."""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from memtend_engine import Refusal
from memtend_engine.audit import SMALL_STORE, new_warnings, pushed_past_limit
from memtend_engine.findings import Finding
from memtend_engine.model import Snapshot
from memtend_engine.plans import FileDiff, Guard, Guarded, Intent, visible_diffs
from memtend_engine.store import short_name
from memtend_engine.workspace import Preview
from memtend_tui.jobs import computed
from memtend_tui.session.session import View
from memtend_tui.widgets.diff import diff_lines, notice_lines, size_of
from memtend_tui.widgets.reader import Line, Reader
from memtend_tui.widgets.text import BAD, CAUTION, line

if TYPE_CHECKING:
    from memtend_engine.matching import Loss
    from memtend_engine.tidy import Summary

_LONGEST_REST_SECONDS = 2.0
_LARGE_STORE = 2_000
_MOST_FILES = 50
_LOW = 30
# In a large store, work waits until the cursor rests, so that it never slows a move.
_REST_SECONDS = 0.06
_LONG_REST_SECONDS = 0.3


class Subject(NamedTuple):
    """A change to show. `key` is equal for the same change, whichever scan it came from."""

    key: Hashable
    heading: str
    intent: Intent
    is_small: bool
    path: str
    """The file that the box above names already."""
    is_unasked: bool = False
    """The user has not picked it, so a doubt about it keeps it from being applied."""
    proposed: Sequence[Finding] = ()
    """The agent's rows that it accepts, which are judged by what they add."""
    aside: str = ""


@dataclass
class Planned:
    """`refusal` is why it cannot be applied, and `doubt` why it should not be unless the user asks for it."""

    preview: Preview | None
    refusal: str = ""
    doubt: str = ""
    diffs: Sequence[FileDiff] = ()
    lost: Sequence["Loss"] = ()
    warnings: Sequence[Finding] | None = None
    summary: "Summary | None" = None


@dataclass
class _Showing:
    subject: Subject
    snapshot: Snapshot
    planned: Planned | None = None
    is_drawn: asyncio.Event = field(default_factory=asyncio.Event)
    awaited: asyncio.Event = field(default_factory=asyncio.Event)
    over: asyncio.Event = field(default_factory=asyncio.Event)

    async def rest(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.awaited.wait(), seconds)


class FixPreview:
    def __init__(self, pane: View, drawn: Callable[[], object]) -> None:
        self.box = Reader("Fix", id="fix", classes="open")
        self._drawn = drawn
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
        return showing.planned.refusal or (showing.planned.doubt if showing.subject.is_unasked else "")

    @property
    def is_withheld(self) -> bool:
        return bool(self.obstacle and self._showing and self._showing.subject.is_unasked)

    def say(self, title: str, lines: Iterable[Line]) -> None:
        """Show something that is no change."""
        self._stop()
        self.box.show(lines, title=title)
        self._drawn()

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
            self._known[subject.key] = self._plan(snapshot, subject)
        if subject.key in self._known:
            self._draw(showing, self._known[subject.key], keep_place=is_same)
        elif is_same and before and before.planned:
            self._draw(showing, before.planned, keep_place=True)
        else:
            self.box.show((), title=subject.heading)
            self._drawn()
        self._pane.in_background("preview", partial(self._finish, showing, is_same))

    async def overflowing(self) -> Planned | None:
        """The plan, as soon as it is drawn, if there is more of it than the box holds."""
        if showing := self._showing:
            await showing.is_drawn.wait()
        is_there = showing and showing is self._showing and not self.obstacle
        return showing.planned if showing and is_there and not self.box.shows_all else None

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
            self._showing.is_drawn.set()
            self._showing = None
        self._pane.workers.cancel_group(self._pane, "preview")

    def _plan(self, snapshot: Snapshot, subject: Subject) -> Planned:
        try:
            preview = self._pane.shell.workspace.preview(subject.intent, snapshot)
            summary = None
            if subject.proposed:
                from memtend_tui.session.tidying import summary_for

                summary = summary_for(self._pane.shell, subject.proposed, preview)
        except Refusal as refusal:
            return Planned(None, str(refusal))
        _, plan, objections = preview
        if stopping := [each for each in objections if summary or each.guard is not Guard.OUTSIDE]:
            return Planned(None, str(Guarded(stopping)))
        if not plan.changes:
            return Planned(None, " ".join(plan.notes) or "It would change nothing.")
        too_long = pushed_past_limit(snapshot, filter(None, plan.outcome.values()))
        doubt = f"Not recommended here: {too_long}." if too_long else str(Guarded(objections))
        glimpse = replace(plan, changes=plan.changes[:_MOST_FILES])
        diffs = visible_diffs(glimpse, snapshot.project, context=2 if self._pane.app.size.height > _LOW else 0)
        return Planned(preview, "", doubt, diffs, () if summary else preview.losses(), summary=summary)

    async def _finish(self, showing: _Showing, keep_place: bool) -> None:
        subject, snapshot, known = showing.subject, showing.snapshot, self._known
        try:
            if subject.key not in known:
                # Planning cannot be stopped, so a long one does not start while the user is only passing by.
                is_long = subject.intent.kind == "slim" and len(snapshot.documents) >= _LARGE_STORE
                await showing.rest(_LONGEST_REST_SECONDS if is_long else _REST_SECONDS)
                known[subject.key] = await computed(lambda _: self._plan(snapshot, subject))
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
            showing.is_drawn.set()

    def _draw(self, showing: _Showing, planned: Planned, *, keep_place: bool) -> None:
        if showing is not self._showing:
            return
        showing.planned, subject = planned, showing.subject
        if subject.proposed and planned.preview is None:
            self.box.show([line((f"It can no longer be accepted: {planned.refusal}", BAD))], title=subject.heading)
        elif self.is_withheld:
            self.box.show([line((self.obstacle, CAUTION))], title="Your call")
        elif planned.preview is None:
            self.box.show([line((planned.refusal, BAD))], title=subject.heading)
        elif summary := planned.summary:
            from memtend_tui.widgets.proposal import summary_lines

            aside = f" · {summary.size}" * (not summary.is_move) + subject.aside
            width, rows = self.box.size.width, subject.proposed
            title = [subject.heading] * (len(subject.heading + aside) > width - 2)
            then = "Enter shows what goes." + " & accepts all that add no sentence." * summary.is_plain
            said = summary_lines(summary, [*title, *(() if rows[1:] else rows[0].proof)], width, then)
            warnings = notice_lines(planned.preview.plan, planned.warnings or ())
            self.box.show(
                chain(warnings, said),
                title="Proposed" if title else subject.heading,
                aside=aside,
                keep_place=keep_place,
            )
        else:
            snapshot, plan, _ = planned.preview
            notices = notice_lines(plan, planned.warnings or (), planned.lost, kind=subject.intent.kind)
            name = partial(short_name, snapshot)
            diff = diff_lines(planned.diffs, snapshot.project, name, is_tight=self._pane.app.size.height <= _LOW)
            is_named = [(each.action, each.path) for each in planned.diffs] == [("edit", subject.path)]
            lines = chain(notices, islice(diff, is_named, None))
            size = size_of(planned.diffs) if len(plan.changes) <= _MOST_FILES else f"{len(plan.changes):,} files"
            self.box.show(lines, title=subject.heading, aside=f" ({size})", keep_place=keep_place)
        showing.is_drawn.set()
        self._drawn()
