"""Delete the selected memory."""

from memtend_engine.errors import Refusal
from memtend_engine.model.document import Role
from memtend_engine.plans.memory import deletion
from memtend_tui.app import Shell


async def run(shell: Shell) -> None:
    if shell.document.role is Role.INDEX:
        raise Refusal("That is the index itself. Select a memory to delete.")
    await shell.review(deletion(shell.document.path))
