"""Open the selected file in the editor."""

from memtend_tui.app import Shell


async def run(shell: Shell) -> None:
    await shell.edit(shell.document.path, shell.selected_line)
