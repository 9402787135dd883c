"""Delete the selected memory."""

from memtend_engine.store.memory_edits import deletion
from memtend_tui.app import Shell


async def run(shell: Shell) -> None:
    if shell.view == "index" and shell.selected and not shell.snapshot.find(shell.selected):
        shell.act("dismiss")  # so far it is only a draft
    else:
        await shell.review(deletion(shell.document.path))
