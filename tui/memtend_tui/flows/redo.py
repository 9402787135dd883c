"""Apply again what was last undone."""

from memtend_tui.app import Shell
from memtend_tui.flows import undo


async def run(shell: Shell) -> None:
    await undo.run(shell, redo=True)
