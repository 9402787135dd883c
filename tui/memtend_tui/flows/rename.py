"""Rename the selected memory, with every link to it."""

from memtend_engine.errors import Refusal
from memtend_engine.features.links.rename import renaming, require_renameable
from memtend_tui.app import Shell


async def run(shell: Shell) -> None:
    document = shell.document
    require_renameable(shell.snapshot, document)
    title, name = f"Rename {document.file_name}", document.stem
    while typed := await shell.ask_text(title, name):
        intent = renaming(document.path, typed)
        try:
            intent.plan(shell.snapshot)
        except Refusal as refusal:
            # Ask again with what was typed, so that one bad character does not cost the whole name.
            title, name = str(refusal), typed
        else:
            await shell.review(intent)
            return
