"""The whole of a change, before it is written."""

from collections.abc import Sequence
from itertools import chain

from textual.app import ComposeResult

from memtend_engine.audit.foresight import evident_warnings, new_warnings
from memtend_engine.model import Finding, Plan, Snapshot
from memtend_tui.jobs import computed
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.diff import diff_lines, notice_lines, size_of, visible_diffs
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.screens import Dialog, Hints


class PlanReview(Dialog[bool]):
    def __init__(self, snapshot: Snapshot, plan: Plan) -> None:
        super().__init__()
        self._snapshot, self._plan = snapshot, plan
        self._diffs = visible_diffs(plan, snapshot.project)
        self.reader = Reader()
        self.reader.set_title(plan.title, f" ({size_of(self._diffs)})")

    def content(self) -> ComposeResult:
        self._show(evident_warnings(self._snapshot, self._plan) or ())
        yield self.reader

    def on_mount(self) -> None:
        self.run_worker(self._foresee())

    async def _foresee(self) -> None:
        if warnings := await computed(lambda progress: new_warnings(self._snapshot, self._plan, progress=progress)):
            self._show(warnings)

    def _show(self, warnings: Sequence[Finding]) -> None:
        self.reader.show(chain(notice_lines(self._plan, warnings), diff_lines(self._diffs, self._snapshot.project)))

    def boxes(self) -> Sequence[Box]:
        return (self.reader,)

    def hints(self) -> Hints:
        return (("apply", "apply"), ("j/k", "scroll"), ("cancel", "cancel"))

    def do_apply(self) -> None:
        self.dismiss(True)

    do_open = do_apply
