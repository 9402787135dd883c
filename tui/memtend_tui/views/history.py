"""What memtend did: undo, redo, and the screen that lists its operations."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from itertools import chain

from rich.text import Text
from textual.containers import Container

from memtend_engine import Refusal
from memtend_engine.plans import Operation, stacks, visible_diffs
from memtend_engine.workspace import Workspace
from memtend_tui.session.session import Session
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.diff import diff_lines, notice_lines
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Dialog
from memtend_tui.widgets.text import BAD, QUIET, fit, line


class HistoryScreen(Dialog[int]):
    HINTS = (("undo", "undo this one"), ("tab", "scroll the diff"), ("cancel", "close"))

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
        self._show()
        self.parts = (Container(self.rows, self.diff, classes="split"),)

    def boxes(self) -> Sequence[Box]:
        return (self.rows, self.diff)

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

    def do_apply(self) -> None:
        raise Refusal("This is what was already done, so there is nothing to apply. u undoes it.")

    def do_undo(self) -> None:
        if self.rows.current is None or self.rows.current.id not in self._in_force:
            raise Refusal("That one is not in force, so there is nothing to undo")
        self.dismiss(self.rows.current.id)


async def do_undo(shell: Session, number: int | None = None, *, redo: bool = False) -> None:
    """Take back the latest operation."""
    history = shell.workspace.history
    plan, operation = await shell.write(history.redo if redo else partial(history.undo, number))
    shell.workspace.forget([change.path for change in plan.changes])
    if operation and (go_back := shell.bookmarks.get(operation.undoes or 0)):
        go_back()
    elif operation and redo:
        shell.bookmarks[operation.id] = shell.pane.bookmark()
    shell.scanner.request()
    shell.say(". ".join([plan.title, *plan.notes]), then="u undoes it." if redo else "U redoes it.")


async def do_redo(shell: Session) -> None:
    """Apply again what was last undone."""
    await do_undo(shell, redo=True)


async def do_history(shell: Session) -> None:
    """Browse past operations, and undo any one of them."""
    if number := await shell.ask(HistoryScreen(shell.workspace)):
        await do_undo(shell, number)
