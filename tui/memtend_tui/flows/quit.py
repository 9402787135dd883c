"""Leave, asking first if a draft is unsaved."""

from memtend_engine.text.words import listed
from memtend_tui.app import Shell


async def run(shell: Shell) -> None:
    if names := [path.rpartition("/")[2] for path in shell.workspace.drafts.load()]:
        choices = [("Quit, and keep it as a draft for next time", True), ("Stay", False)]
        if not await shell.choose("Unsaved", choices, f"You have not saved {listed(names)}."):
            return
    shell.exit()
