"""Edit a copy in $EDITOR, and save it like any draft: guarded, journalled and undoable."""

import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from textual.app import SuspendNotSupported

from memtend_engine import Refusal
from memtend_engine.text import NotText, decode
from memtend_tui.session.session import Session

_TAKES_A_LINE = ("vi", "vim", "nvim", "nano", "emacs", "micro", "kak")
# Unless told to wait, these return at once, and the copy would be gone before it was edited.
_WAIT_FLAGS = {
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor", "windsurf", "zed", "subl", "mate"), ("--wait", "-w")),
    **dict.fromkeys(("gvim", "mvim"), ("-f", "--nofork")),
    "kate": ("--block", "-b"),
}


def editor_command(line: int) -> list[str]:
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    try:
        command = shlex.split(chosen)
    except ValueError:
        command = []
    if not command or not shutil.which(command[0]):
        raise Refusal(f"The editor “{chosen}” was not found. Set $EDITOR.")
    program = os.path.basename(command[0])
    if (flags := _WAIT_FLAGS.get(program)) and not set(flags) & set(command):
        command.append(flags[0])
    return [*command, f"+{line}"] if program in _TAKES_A_LINE else command


def edited_outside(shell: Session, name: str, text: str, line: int) -> str:
    command, given = editor_command(line), text.encode(errors="replace")
    folder = tempfile.mkdtemp(prefix="memtend-")
    copy = Path(folder, name)
    copy.write_bytes(given)
    failure = _run_suspended(shell, [*command, str(copy)])
    try:
        returned = copy.read_bytes()
        edited = text if returned == given else decode(returned)
    except (OSError, NotText) as error:
        raise Refusal(f"{copy} cannot be read back: {error}") from None
    if failure and edited != text:
        raise Refusal(f"{command[0]} {failure}, so nothing was saved. Your text is in {copy}")
    shutil.rmtree(folder, ignore_errors=True)
    if failure:
        raise Refusal(f"{command[0]} {failure}")
    return edited


def _run_suspended(shell: Session, command: list[str]) -> str | None:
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
