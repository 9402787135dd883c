"""The whole of a change, before it is written."""

import asyncio
import time
from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from memtend_engine.audit import evident_warnings, new_warnings
from memtend_engine.findings import Finding
from memtend_engine.model import Snapshot
from memtend_engine.plans import Plan
from memtend_tui.jobs import computed
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.diff import READING_SECONDS, diff_lines, notice_lines, size_of, visible_diffs
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.screens import Dialog, Hints

if TYPE_CHECKING:
    from memtend_engine.matching import Loss

_MOST_LOSSES = 12


class PlanReview(Dialog[bool]):
    """It works out the plan's new warnings unless it is given them, and agrees to nothing until they are showing."""

    def __init__(
        self, snapshot: Snapshot, plan: Plan, lost: Sequence["Loss"], warnings: Sequence[Finding] | None, kind: str
    ) -> None:
        super().__init__()
        self._snapshot, self._plan, self._lost, self._kind = snapshot, plan, lost, kind
        self._diffs = visible_diffs(plan, snapshot.project)
        self._warnings = warnings or ()
        self._warned_at = float("-inf")
        self._checked = asyncio.Event()
        if warnings is not None:
            self._checked.set()
        self.reader = Reader()
        self.reader.set_title(plan.title, f" ({size_of(self._diffs)})")

    def content(self) -> ComposeResult:
        if not self._checked.is_set():
            self._warnings = evident_warnings(self._snapshot, self._plan) or ()
        self._show()
        yield self.reader

    def on_mount(self) -> None:
        if not self._checked.is_set():
            self.in_background("foresee", self._foresee)

    def on_unmount(self) -> None:
        self._checked.set()

    async def _foresee(self) -> None:
        warnings = await computed(lambda progress: new_warnings(self._snapshot, self._plan, progress=progress))
        if {finding.id for finding in warnings} - {finding.id for finding in self._warnings}:
            self._warnings, self._warned_at = warnings, time.monotonic()
            self._show()
        self._checked.set()

    def _show(self) -> None:
        notices = notice_lines(self._plan, self._warnings, self._lost, _MOST_LOSSES, kind=self._kind)
        self.reader.show(chain(notices, diff_lines(self._diffs, self._snapshot.project)))

    def boxes(self) -> Sequence[Box]:
        return (self.reader,)

    def hints(self) -> Hints:
        return (("apply", "apply"), ("j/k", "scroll"), ("cancel", "cancel"))

    async def do_apply(self) -> None:
        pressed = time.monotonic()
        if not self._checked.is_set():
            self.say("Checking whether this adds any warnings…")
            await self._checked.wait()
        if pressed - self._warned_at > READING_SECONDS:
            self.dismiss(True)
        else:
            self._warned_at = float("-inf")
            self.say("Read the warnings above. Press a again to apply it all the same.", error=True)

    do_open = do_apply
