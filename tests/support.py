"""A scratch project, and the shortest ways to audit and change it."""

import io
import json
import os
import subprocess
import time
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from memtend_engine.plans import Intent
from memtend_engine.plans.plan import stacks
from memtend_engine.workspace import Workspace
from memtend_tui.cli.main import main

MEMORY = ".claude/memory"
INDEX = f"{MEMORY}/MEMORY.md"
DAY = 86_400


@dataclass
class Ran:
    status: int
    out: str
    err: str


@dataclass
class Box:
    home: Path
    root: Path

    def path(self, name):
        return str(self.root / name)

    def write(self, name, content, days_ago=0):
        """Returns the absolute path."""
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        if days_ago:
            when = time.time() - days_ago * DAY
            os.utime(file, (when, when))
        return str(file)

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def append(self, name, text):
        return self.write(name, self.read(name) + text if (self.root / name).exists() else text)

    def memory(self, stem, description, body="", *, kind="reference", star="", indexed=True, days_ago=0, folder=MEMORY):
        if indexed:
            self.append(f"{folder}/MEMORY.md", f"- [{star}{stem}]({stem}.md) — {description}\n")
        text = f"---\nname: {stem}\ndescription: {description}\nmetadata:\n  type: {kind}\n---\n\n{body}\n"
        return self.write(f"{folder}/{stem}.md", text, days_ago)

    def contents(self):
        files = (file for file in self.root.rglob("*") if file.is_file() and ".git" not in file.parts)
        return {str(file.relative_to(self.root)): file.read_bytes() for file in files}

    def git(self, *arguments, days_ago=0):
        when = f"{int(time.time()) - days_ago * DAY} +0000"
        environment = dict(os.environ, GIT_AUTHOR_DATE=when, GIT_COMMITTER_DATE=when)
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments]
        return subprocess.check_output(command, cwd=self.root, env=environment, text=True)

    def commit(self, days_ago=0):
        self.git("init", "-q")
        self.git("add", "-A")
        self.git("commit", "-qm", "Change", "--allow-empty", days_ago=days_ago)

    def workspace(self):
        return Workspace.open(cwd=str(self.root))

    def snapshot(self):
        return self.workspace().scan()

    def findings(self, rule=None, **options):
        """Naming a rule turns it on, even a convention, with only the evidence that it declares."""
        return list(self.workspace().audit(select=[rule] if rule else [], **options).findings)

    def do(self, edit):
        """Apply an intent, or a function of an `Edits`."""
        intent = edit if isinstance(edit, Intent) else Intent("Test", edit)
        return self.workspace().perform(lambda _: intent)

    def undo_all(self):
        history = self.workspace().history
        while stacks(history.operations())[0]:
            history.undo()

    def run(self, *arguments, status=0):
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err):
            try:
                code = main([str(argument) for argument in arguments])
            except SystemExit as stop:
                code = stop.code
        assert status in (code, None), err.getvalue() or out.getvalue()
        return Ran(code, out.getvalue(), err.getvalue())

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--format", "json", status=None).out)


def with_header(box, fields, body="Text.\n"):
    box.append(INDEX, "- [Odd](odd.md) — an odd one\n")
    box.write(f"{MEMORY}/odd.md", f"---\n{fields}\n---\n{body}")
