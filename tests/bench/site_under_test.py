"""A scratch home with one project and its auto memory."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

MEMTEND = [sys.executable, "-m", "memtend_tui"]


class Home:
    def __init__(self, home: Path):
        self.home, self.repo = home, home / "project"
        self.store = home / ".claude/projects" / re.sub(r"[^a-zA-Z0-9]", "-", str(self.repo)) / "memory"
        self.environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
        self.environment.update(HOME=str(home), LANG="C.UTF-8", TERM="xterm-256color", DO_NOT_TRACK="1")
        self.repo.mkdir(parents=True)

    def _run(self, *command):
        done = subprocess.run(command, cwd=self.repo, env=self.environment, check=True, stdout=subprocess.PIPE)
        return os.fsdecode(done.stdout)

    def git(self, *arguments):
        settings = ("user.name=bench", "user.email=bench@example.invalid", "gc.auto=0", "advice.detachedHead=false")
        return self._run("git", *(word for setting in settings for word in ("-c", setting)), *arguments)

    def forget_caches(self):
        shutil.rmtree(self.home / ".cache", ignore_errors=True)


class Site(Home):
    """The project is a git repository, and its memory is generated."""

    def __init__(self, home: Path, size: int, generator: Path):
        super().__init__(home)
        self.size = size
        self._run(sys.executable, generator, self.store, str(size), "--repo", self.repo)
        self.git("init", "-q")
        self.git("add", "-A")
        self.git("commit", "-qm", "Start")

    def edit_one_memory(self):
        with min(path for path in self.store.glob("*.md") if path.name != "MEMORY.md").open("a") as memory:
            memory.write("\nOne more thing was learned today.\n")
