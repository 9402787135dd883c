"""The box that shows what a finding's fix would change."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from memtend_engine.audit.foresight import SMALL_STORE, evident_warnings, new_warnings
from memtend_engine.audit.report import Group
from memtend_engine.errors import Refusal
from memtend_engine.model import Finding, Intent, Plan, Snapshot
from memtend_engine.model.plan_diff import FileDiff
from memtend_tui.jobs import computed
from memtend_tui.session.session import View
from memtend_tui.widgets.diff import diff_lines, notice_lines, size_of, visible_diffs
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.text import BAD, line

# In a large store, work waits until the cursor rests, so that it never slows a move.
_SMALL_GROUP = 10
_MOST_FILES = 50
_REST_SECONDS = 0.06
_LONG_REST_SECONDS = 0.3


@dataclass
class _Planned:
    plan: Plan | Refusal
    diffs: Sequence[FileDiff] = ()
    warnings: Sequence[Finding] | None = None


class FixPreview:
    def __init__(self, pane: View) -> None:
        self.box = Reader("Fix")
        self._pane = pane
        self._snapshot: Snapshot | None = None
        self._known: dict[tuple[str, int, int], _Planned] = {}
        self._on_screen: _Planned | None = None

    def clear(self) -> None:
        self._on_screen = None
        self._pane.workers.cancel_group(self._pane, "preview")

    def show(self, group: Group, choice: int, intent: Intent, *, keep_place: bool) -> None:
        self.clear()
        snapshot = self._pane.shell.snapshot
        if snapshot is not self._snapshot:
            self._snapshot, self._known = snapshot, {}
        key = _key(group, choice)
        if key not in self._known and len(snapshot.documents) < SMALL_STORE and len(group.findings) < _SMALL_GROUP:
            self._known[key] = self._plan(snapshot, intent)
        if key in self._known:
            self._draw(group, choice, self._known[key], keep_place)
        elif not keep_place:
            self.box.show((), title=_heading(group, choice))
        self._pane.in_background("preview", partial(self._finish, snapshot, group, choice, intent, keep_place))

    def is_complete(self) -> bool:
        """Whether the screen shows all that applying would do, new warnings included."""
        planned, snapshot = self._on_screen, self._snapshot
        if planned is None or snapshot is None or isinstance(planned.plan, Refusal) or not self.box.shows_all:
            return False
        return planned.warnings is not None or evident_warnings(snapshot, planned.plan) == []

    def _plan(self, snapshot: Snapshot, intent: Intent) -> _Planned:
        try:
            plan = intent.plan(snapshot)
        except Refusal as refusal:
            return _Planned(refusal)
        glimpse = replace(plan, changes=plan.changes[:_MOST_FILES])
        return _Planned(plan, visible_diffs(glimpse, snapshot.project, context=2 if self._pane.size.height > 26 else 1))

    async def _finish(self, snapshot: Snapshot, group: Group, choice: int, intent: Intent, keep_place: bool) -> None:
        key = _key(group, choice)
        if key not in self._known:
            await asyncio.sleep(_REST_SECONDS)
            self._known[key] = await computed(lambda _: self._plan(snapshot, intent))
            self._draw(group, choice, self._known[key], keep_place)
        planned = self._known[key]
        if planned.warnings is None and isinstance(plan := planned.plan, Plan) and len(plan.changes) <= _MOST_FILES:
            await asyncio.sleep(_LONG_REST_SECONDS)
            planned.warnings = await computed(lambda progress: new_warnings(snapshot, plan, progress=progress))
            if planned.warnings:
                self._draw(group, choice, planned, keep_place=False)

    def _draw(self, group: Group, choice: int, planned: _Planned, keep_place: bool) -> None:
        self._on_screen = planned
        if isinstance(planned.plan, Refusal):
            self.box.show([line((str(planned.plan), BAD))], title=_heading(group, choice))
            return
        project = self._pane.shell.workspace.project
        lines = chain(notice_lines(planned.plan, planned.warnings or ()), diff_lines(planned.diffs, project))
        files = len(planned.plan.changes)
        size = size_of(planned.diffs) if files <= _MOST_FILES else f"{files:,} files"
        self.box.show(lines, title=_heading(group, choice), aside=f" ({size})", keep_place=keep_place)


def _key(group: Group, choice: int) -> tuple[str, int, int]:
    """A filter can leave a group with fewer findings."""
    return group.key, hash(tuple(finding.id for finding in group.findings)), choice


def _heading(group: Group, choice: int) -> str:
    fixes = group.first.fixes
    heading = f"Fix {choice + 1}/{len(fixes)}" if len(fixes) > 1 else "Fix"
    if group.is_single:
        return f"{heading}: {fixes[choice].title}"
    return f"{heading} for all {len(group.findings):,}: {fixes[choice].title}, and so on"
