"""Edit a copy in $EDITOR, and save it like any draft: guarded, journalled and undoable."""

import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import cast

from textual.app import SuspendNotSupported

from memtend_engine.errors import Refusal
from memtend_engine.formats.encoding import NotText, decode
from memtend_engine.model.draft import Draft
from memtend_tui.app import Shell
from memtend_tui.panes.index import IndexPane

_TAKES_A_LINE = ("vi", "vim", "nvim", "nano", "emacs", "micro", "kak")


async def run(shell: Shell) -> None:
    document, line = shell.document, shell.selected_line
    if document.problem:
        raise Refusal(f"{document.file_name} cannot be edited: {document.problem}")
    editing = cast(IndexPane, await shell.open_view("index")).editing
    draft = editing.drafts.get(document.path) or Draft(document.path, document.text, document.text)
    editing.keep(draft._replace(text=_edited(shell, document.file_name, draft.text, line)))
    await editing.save(document.path)


def _edited(shell: Shell, name: str, text: str, line: int) -> str:
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    try:
        command = shlex.split(chosen)
    except ValueError:
        command = []
    if not command or not shutil.which(command[0]):
        raise Refusal(f"The editor “{chosen}” was not found. Set $EDITOR.")
    command += [f"+{line}"] if os.path.basename(command[0]) in _TAKES_A_LINE else []
    folder = tempfile.mkdtemp(prefix="memtend-")
    copy = Path(folder, name)
    copy.write_bytes(text.encode(errors="replace"))
    failure = _run_suspended(shell, [*command, str(copy)])
    try:
        edited = decode(copy.read_bytes())
    except (OSError, NotText) as error:
        raise Refusal(f"{copy} cannot be read back: {error}") from None
    if failure and edited != text:
        raise Refusal(f"{command[0]} {failure}, so nothing was saved. Your text is in {copy}")
    shutil.rmtree(folder, ignore_errors=True)
    if failure:
        raise Refusal(f"{command[0]} {failure}")
    return edited


def _run_suspended(shell: Shell, command: list[str]) -> str | None:
    try:
        with shell.suspend():
            # An exception that left this block would leave the screen unrestored.
            try:
                status = subprocess.run(command, check=False).returncode
                failure = f"exited with status {status}" if status else None
            except (OSError, KeyboardInterrupt) as error:
                failure = f"failed: {error}"
    except SuspendNotSupported:
        return "cannot be run in this terminal"
    return failure
