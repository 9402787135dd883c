"""Undo, redo, and the two histories, from any view."""

from functools import partial

from memtend_tui.session.session import Session
from memtend_tui.views.history.changes import ChangesScreen
from memtend_tui.views.history.operations import HistoryScreen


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


async def do_changes(shell: Session) -> None:
    """Go through what others changed since the last review."""
    if path := await shell.ask(ChangesScreen(shell)):
        await shell.edit(path)
