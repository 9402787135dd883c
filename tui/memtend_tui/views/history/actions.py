"""Undo, redo, and the two histories, from any view."""

from functools import partial

from memtend_engine.agents.install import Installer
from memtend_tui.session.session import Session
from memtend_tui.views.history.changes import ChangesScreen
from memtend_tui.views.history.installing import install_hooks
from memtend_tui.views.history.operations import HistoryScreen


async def do_undo(shell: Session, number: int | None = None, *, redo: bool = False) -> None:
    """Take back the latest operation."""
    history = shell.workspace.history
    plan, _ = await shell.write(history.redo if redo else partial(history.undo, number))
    shell.workspace.forget([change.path for change in plan.changes])
    shell.scanner.request()
    shell.say(". ".join([plan.title, *plan.notes]), then="u undoes it." if redo else "U redoes it.")


async def do_redo(shell: Session) -> None:
    """Apply again what was last undone."""
    await do_undo(shell, redo=True)


async def do_history(shell: Session) -> None:
    """Browse past operations, and undo any one of them."""
    if number := await shell.ask(HistoryScreen(shell.workspace)):
        await do_undo(shell, number)


async def do_install(shell: Session) -> None:
    """Add memtend's hooks to a harness, or take them out."""
    await install_hooks(shell)


def do_offer_hooks(shell: Session) -> None:
    """Mention the hooks, once. It is done in the status row, so that it takes no key from the user."""
    if harness := Installer(shell.workspace).first_offer(shell.snapshot):
        shell.say(f"{harness.title} can check its memory as it works. Press I to set that up.")


async def do_changes(shell: Session) -> None:
    """Go through what others changed since the last review."""
    if path := await shell.ask(ChangesScreen(shell)):
        await shell.edit(path)
