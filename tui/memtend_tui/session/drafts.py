"""Unsaved texts: those that this window holds, and the copy that $EDITOR is given."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from textual.app import App, SuspendNotSupported

from memtend_engine import Refusal
from memtend_engine.model import Draft
from memtend_engine.plans import Plan
from memtend_engine.text import NotText, decode
from memtend_engine.workspace import Workspace
from memtend_tui.jobs import Job


class HeldDrafts(Mapping[str, Draft]):
    """By path. `failed` is called from another thread."""

    def __init__(self, workspace: Workspace, failed: Callable[[str], object]) -> None:
        self._stored, self._failed = workspace.drafts, failed
        self._held = self._stored.load()
        self._writing: Job | None = None

    def __getitem__(self, path: str) -> Draft:
        return self._held[path]

    def __iter__(self) -> Iterator[str]:
        return iter(self._held)

    def __len__(self) -> int:
        return len(self._held)

    def keep(self, draft: Draft) -> None:
        if draft.text == draft.opened:
            self.forget(draft.path)
        elif self.get(draft.path) != draft:
            self._held[draft.path] = draft
            self._writing = Job(partial(self._write, draft.path, draft), after=self._writing)

    def forget(self, path: str) -> None:
        # A draft that this window never held is another window's.
        if self._held.pop(path, None):
            self._writing = Job(partial(self._write, path, None), after=self._writing)

    def _write(self, path: str, draft: Draft | None, _: Job) -> None:
        if draft is None:
            self._stored.discard(path)
        elif self.get(path) is draft:  # or a later job has what was typed since
            try:
                self._stored.save(draft)
            except (Refusal, OSError) as refusal:
                self._failed(str(refusal))

    def wait(self) -> None:
        """Until the disk has them all."""
        if self._writing:
            self._writing.join()

    def of_any_window(self) -> dict[str, Draft]:
        self.wait()
        return {**self._stored.load(), **self._held}

    def take_up(self, path: str) -> Draft | None:
        """This window's draft of a file, or else one that another window has left."""
        if path not in self and (left := self.of_any_window().get(path)):
            self._held[path] = left
        return self.get(path)

    def follow(self, plan: Plan) -> None:
        """A draft left under a file's old name would bring that file back when it was saved."""
        moves = {change.moved_from: change.path for change in plan.changes if change.moved_from}
        waiting = self.of_any_window() if moves else {}
        for old_path, path in moves.items():
            if old_path in waiting and path not in waiting:
                self._held[old_path] = waiting[old_path]
                self.keep(waiting[old_path]._replace(path=path))
                self.forget(old_path)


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


def edited_outside(shell: App[None], name: str, text: str, line: int) -> str:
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


def _run_suspended(shell: App[None], command: list[str]) -> str | None:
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
