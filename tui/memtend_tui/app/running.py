"""The app as a process: signals, and how it ends."""

import os
import signal
import sys

from memtend_engine.workspace import Workspace
from memtend_tui.app.shell import Shell


def run_app(workspace: Workspace, *, strict: bool = False, mouse: bool = True) -> int:
    # The scan shares the interpreter with the screen, which must not wait long for its turn.
    sys.setswitchinterval(0.001)
    shell = Shell(workspace, strict=strict)

    def abandon(status: int) -> None:
        shell.stop_writing(wait=True)
        os._exit(status)

    def leave(number: int, _: object) -> None:
        """An apply under way finishes first. Drafts are on disk already."""
        if os.isatty(0):
            shell.call_later(shell.exit, return_code=128 + number)
        else:
            shell.call_later(abandon, 128 + number)  # there is no terminal left to restore
        if shell._loop:
            shell._loop.call_soon_threadsafe(lambda: None)

    for number in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, leave)
    shell.run(mouse=mouse)
    shell.stop_writing(wait=True)
    if shell.failure:
        raise shell.failure
    return shell.return_code or 0
