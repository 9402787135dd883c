"""Past operations, each with its diff. The answer is the one to undo."""

from collections.abc import Sequence
from datetime import datetime
from itertools import chain

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from memtend_engine import Refusal
from memtend_engine.plans import Operation, stacks
from memtend_engine.workspace import Workspace
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.diff import diff_lines, notice_lines, visible_diffs
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Dialog, Hints
from memtend_tui.widgets.text import BAD, QUIET, fit, line


class HistoryScreen(Dialog[int]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        operations = workspace.history.operations()
        self._in_force = {operation.id for operation in stacks(operations)[0]}
        self.rows: RowList[Operation] = RowList(
            self._draw, title="History, latest first", moved=self._show, empty="Nothing yet.", classes="open"
        )
        self.rows.fill(operations[::-1])
        self.diff = Reader("What it changed")

    def content(self) -> ComposeResult:
        self._show()
        with Container(classes="split"):
            yield from (self.rows, self.diff)

    def boxes(self) -> Sequence[Box]:
        return (self.rows, self.diff)

    def hints(self) -> Hints:
        return (("undo", "undo this one"), ("tab", "scroll the diff"), ("cancel", "close"))

    def _draw(self, operation: Operation, width: int) -> Text:
        undone = operation.id not in self._in_force and operation.undoes is None
        head = f"#{operation.id:<4}{datetime.fromtimestamp(operation.time):%b %d %H:%M}  "
        title = fit(operation.title + (" (undone)" if undone else ""), width - len(head))
        return line((head, QUIET), (title, "" if operation.id in self._in_force else QUIET))

    def _show(self) -> None:
        if operation := self.rows.current:
            try:
                plan, project = self._workspace.history.plan_of(operation), self._workspace.project
                self.diff.show(chain(notice_lines(plan, ()), diff_lines(visible_diffs(plan, project), project)))
            except Refusal as refusal:
                self.diff.show([line((str(refusal), BAD))])

    def do_undo(self) -> None:
        if self.rows.current is None or self.rows.current.id not in self._in_force:
            raise Refusal("That one is not in force, so there is nothing to undo")
        self.dismiss(self.rows.current.id)
