"""Browse past operations, and undo any one of them."""

from memtend_tui.app import Shell
from memtend_tui.flows import undo
from memtend_tui.screens.history import HistoryScreen


async def run(shell: Shell) -> None:
    if number := await shell.ask(HistoryScreen(shell.workspace)):
        await undo.run(shell, number)
