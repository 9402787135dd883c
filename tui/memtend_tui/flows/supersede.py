"""Mark the selected memory as replaced by another."""

from memtend_engine.store.supersede import superseding
from memtend_tui.app import Shell
from memtend_tui.screens.related import choose_related


async def run(shell: Shell) -> None:
    old = shell.document
    if new := await choose_related(shell, f"{old.stem} is superseded by", old):
        await shell.review(superseding(old.path, new))
