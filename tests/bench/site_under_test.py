"""A scratch home with one git project and its generated auto memory."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

MEMTEND = [sys.executable, "-m", "memtend_tui"]


class Site:
    def __init__(self, home: Path, size: int, generator: Path):
        self.home, self.size, self.repo = home, size, home / "project"
        self.store = home / ".claude/projects" / re.sub(r"[^a-zA-Z0-9]", "-", str(self.repo)) / "memory"
        self.environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
        self.environment.update(HOME=str(home), LANG="C.UTF-8", TERM="xterm-256color", DO_NOT_TRACK="1")
        self.repo.mkdir(parents=True)
        self._run(sys.executable, generator, self.store, str(size), "--repo", self.repo)
        self._run("git", "init", "-q")
        self._run("git", "add", "-A")
        self._run("git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "commit", "-qm", "Start")

    def _run(self, *command):
        subprocess.run(command, cwd=self.repo, env=self.environment, check=True, stdout=subprocess.DEVNULL)

    def forget_caches(self):
        shutil.rmtree(self.home / ".cache", ignore_errors=True)
