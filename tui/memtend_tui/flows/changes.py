"""Go through what others changed since the last review."""

from memtend_tui.app import Shell
from memtend_tui.screens.changes import ChangesScreen


async def run(shell: Shell) -> None:
    if path := await shell.ask(ChangesScreen(shell)):
        await shell.edit(path)
