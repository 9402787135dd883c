"""A real terminal for tests: a private tmux server, with a record of every byte sent to it."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

MEMTEND = f"{shlex.quote(sys.executable)} -m memtend_tui"


def until(condition, explain=lambda: ""):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, explain()
        time.sleep(0.03)


class Terminal:
    def __init__(self, folder):
        self.folder = Path(folder)

    def tmux(self, *arguments):
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("LC_", "TMUX", "COLORTERM", "COLUMNS", "LINES"))
        }
        environment.update(SHELL="/bin/sh", LANG="C.UTF-8")
        command = ["tmux", "-u", "-f", os.devnull, "-S", self.folder / "socket", *arguments]
        return subprocess.check_output(command, env=environment, encoding="utf-8", errors="replace")

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def received(self):
        return (self.folder / "received").read_bytes()

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def shows(self, *texts):
        """Waits for any of `texts`, and returns it."""
        found = []
        until(
            lambda: found.extend(text for screen in [self.screen()] for text in texts if text in screen) or found,
            self.screen,
        )
        return found[0]

    def assert_restored(self):
        modes = "#{alternate_on} #{mouse_any_flag} #{cursor_flag} #{wrap_flag}"
        assert self.tmux("display-message", "-p", modes).split() == ["0", "0", "1", "1"]
        assert (self.folder / "before").read_text() == (self.folder / "after").read_text()


@contextmanager
def terminal(command, size=(80, 24)):
    if not shutil.which("tmux"):
        pytest.skip("tmux is not installed")
    # A socket's path must be short, which pytest's folders are not.
    with tempfile.TemporaryDirectory() as folder:
        script = (
            f"read go; stty -g > {folder}/before; {command}; s=$?; stty -g > {folder}/after; echo EXITED $s; read go"
        )
        opened = Terminal(folder)
        opened.tmux("new-session", "-d", "-x", str(size[0]), "-y", str(size[1]), "-c", os.getcwd(), script)
        try:
            opened.tmux("set-option", "-g", "set-clipboard", "on", ";", "pipe-pane", f"cat > {folder}/received")
            opened.press("Enter")
            yield opened
        finally:
            subprocess.run(["tmux", "-S", f"{folder}/socket", "kill-server"], stderr=subprocess.DEVNULL)
