"""The fixes on offer for a row, and the box that shows one. It hands out the very plan that it shows."""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from memtend_engine import Refusal
from memtend_engine.audit import (
    SMALL_STORE,
    Choice,
    can_archive,
    choice_title,
    choices_for,
    has_tag,
    new_warnings,
    pushed_past_limit,
)
from memtend_engine.findings import Finding, Tag
from memtend_engine.model import Snapshot
from memtend_engine.plans import FileDiff, Guard, Guarded, Intent, visible_diffs
from memtend_engine.store import short_name
from memtend_engine.workspace import Preview
from memtend_tui.jobs import computed
from memtend_tui.keymap import VIEWS
from memtend_tui.session.session import View
from memtend_tui.widgets.diff import diff_lines, notice_lines, size_of
from memtend_tui.widgets.reader import Hanging, Line, Reader
from memtend_tui.widgets.text import ACCENT, BAD, CAUTION, QUIET, line

if TYPE_CHECKING:
    from memtend_engine.matching import Loss
    from memtend_engine.tidy import Summary

_SCREENS = {"sweep": "open the sweep, and choose what to archive", "fit": "choose how small to make the index"}


class Offer:
    """Only a recommended fix is picked unasked. A pick is held by what it does, so a scan cannot swap it."""

    def __init__(self, snapshot: Snapshot, findings: Sequence[Finding], picked: Hashable = None) -> None:
        self._snapshot, self.findings = snapshot, findings
        self.screen = findings[0].view if findings[0].view in _SCREENS else None
        self.choices = choices_for(findings)
        names = [self._name(choice) for choice in self.choices]
        self._default = 0 if self.choices and self.choices[0].recommended else None
        self.is_picked = picked in names
        self.position = names.index(picked) if self.is_picked else self._default
        if picked is not None and not self.is_picked:
            self.position = None

    def _name(self, choice: Choice) -> Hashable:
        return choice.kind, choice.fixes[0][1].title if len(self.findings) == 1 else choice.recommended

    @property
    def choice(self) -> Choice | None:
        return None if self.position is None else self.choices[self.position]

    @property
    def picked(self) -> Hashable:
        return self._name(self.choice) if self.choice and self.is_picked else None

    def step(self, steps: int, *, from_none: bool) -> None:
        """Where nothing is recommended, the way round leads back to the list of choices."""
        stops: list[int | None] = [*range(len(self.choices))]
        if self._default is None or from_none or self.position is None:
            stops.append(None)
        self.position = stops[(stops.index(None if from_none else self.position) + steps) % len(stops)]
        self.is_picked = self.position is not None

    @property
    def heading(self) -> str:
        if self.choice is None or self.position is None:
            return "Your call"
        if (first := self.choice.fixes[0][0]).is_from_agent:
            return f"Proposed{self._reach(self.choice)}" if self.findings[1:] else first.message
        number = f" {self.position + 1}/{len(self.choices)}" if self.choices[1:] else ""
        return f"Fix{number}{self._reach(self.choice)}: {choice_title(self.choice)}"

    def _reach(self, choice: Choice) -> str:
        if len(self.findings) == 1:
            return ""
        return (
            f" for {len(choice.fixes):,} of {len(self.findings):,}"
            if choice.left
            else f" for all {len(choice.fixes):,}"
        )

    def _reached(self, choice: Choice) -> str:
        reach = self._reach(choice).strip()
        return f"{reach}: {choice_title(choice)}" if reach else choice_title(choice)

    def lines(self, obstacle: str = "", *, is_habit: bool = False) -> Iterator[Line]:
        """What the user can do where no fix is picked. `obstacle` is why the recommended one is not."""
        first, is_single = self.findings[0], len(self.findings) == 1
        document = self._snapshot.documents.get(first.path)
        if obstacle:
            yield line((obstacle, CAUTION))
        if is_single and first.is_from_agent:
            yield from _verdicts(first)
            return
        if is_habit:
            yield _option("i", "accept it as your habit, in new files too")
        if self.screen:
            yield _option("enter", _SCREENS[self.screen])
        elif not is_single:
            yield _option("enter", "go through them one by one")
        elif first.view in VIEWS:
            yield _option("enter", f"open it in {VIEWS[first.view]}")
        if has_tag(first, Tag.ROOM):
            yield _option("Y", "reword the index's summaries yourself, with a live count")
        if is_single and document:
            yield _option("e", "edit this sentence" if first.line > 1 else "edit the file")
        for position, choice in enumerate(self.choices):
            yield _option("or" if position else "]", self._reached(choice), is_key=not position)
        kinds = {choice.kind for choice in self.choices}
        if is_single and document and can_archive(document) and "archive" not in kinds:
            yield _option("X", "archive the memory")
        if is_single and has_tag(first, Tag.STALE) and "verify" not in kinds:
            yield _option("v", "it is still true")
        if is_single and document:
            yield _option("T", "ask your agent to propose a fix")
        yield _option("x", "dismiss it as fine" if is_single else "dismiss them all as fine")


def _verdicts(row: Finding) -> Iterator[Line]:
    if row.is_question:
        yield _option("a", "answer it; your agent gets the answer in its next brief")
    else:
        yield _option("]", "see the change all the same")
    yield _option("x", "reject it for good")


def _option(key: str, words: str, *, is_key: bool = True) -> Hanging:
    return Hanging(line((f" {key:5} ", f"bold {ACCENT}" if is_key else QUIET)), line(words), wrap=False)


_LONGEST_REST_SECONDS = 2.0
_LARGE_STORE = 2_000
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
            self._known[subject.key] = self._plan(snapshot, subject)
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
        diffs = visible_diffs(glimpse, snapshot.project, context=2 if self._pane.app.size.height > 30 else 1)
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

    def _draw(self, showing: _Showing, planned: Planned, *, keep_place: bool) -> None:
        if showing is not self._showing:
            return
        showing.planned, subject = planned, showing.subject
        if subject.proposed and planned.preview is None:
            refusal = line((f"It can no longer be accepted: {planned.refusal}", BAD))
            self.box.show([refusal, _option("x", "reject it for good")], title=subject.heading)
        elif subject.instead and self.obstacle:
            self.box.show(subject.instead(self.obstacle), title="Your call")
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
            lines = chain(notices, diff_lines(planned.diffs, snapshot.project, partial(short_name, snapshot)))
            size = size_of(planned.diffs) if len(plan.changes) <= _MOST_FILES else f"{len(plan.changes):,} files"
            self.box.show(lines, title=subject.heading, aside=f" ({size})", keep_place=keep_place)
        self._pane.shell.show_hints()
