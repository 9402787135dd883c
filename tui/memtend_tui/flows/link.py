"""Add a link from the selected memory, choosing among related ones."""

from memtend_engine.features.links.edits import linking
from memtend_tui.app import Shell
from memtend_tui.screens.related import choose_related


async def run(shell: Shell) -> None:
    source = shell.document
    if target := await choose_related(shell, f"Link {source.stem} to", source, unlinked=True):
        await shell.review(linking(source.path, target))
