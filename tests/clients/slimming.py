"""`python -m clients.slimming CLIENT` moves three sections, and prints the preview and what a real client then sent."""

import json
import subprocess
import sys
import tempfile

from clients.install import install
from clients.mock_model import MockModel, ToolCall
from clients.namespace import isolate
from clients.running import Machine, run

RULE, PAGE, SKILL = ".claude/rules/presses.md", "docs/harvest-log.md", ".claude/skills/bottling/SKILL.md"
TEXT = """\
## Bottling

Cap each bottle twice.

## Harvest log

The pears came late.

## Presses

Oil the screw weekly.

@oil.md

## Pruning

Cut in deep winter.
"""
MOVES = {9: ["scoped", "--paths", "press/**", "**/*.oil"], 5: ["doc", "--when", "planning a harvest"], 1: ["workflow"]}


def calls(client, project):
    """Each fetches one of the rule, the page and the skill, in the way that the preview names."""
    if client == "codex":
        return [ToolCall("exec_command", {"cmd": f"cat {path}"}) for path in (RULE, PAGE, SKILL)]
    reads = [ToolCall("Read", {"file_path": str(project / path)}) for path in ("press/screw.py", PAGE)]
    return [*reads, ToolCall("Skill", {"skill": "bottling"})]


def main(client):
    packages = install()
    isolate()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        machine = Machine(folder)
        files = {"AGENTS.md": TEXT, "CLAUDE.md": "@AGENTS.md\n", "oil.md": "Linseed is best.\n"}
        for name, text in (files | {"press/screw.py": "turns = 3\n", "can.oil": ""}).items():
            machine.write(name, text)
        notes = []
        for line, case in MOVES.items():
            route = ["route", "--move", f"AGENTS.md:{line}", "--apply", "--format", "json", "--case", *case]
            command = [sys.executable, "-m", "memtend_tui", *route]
            notes += json.loads(subprocess.check_output(command, cwd=machine.project, env=machine.environment))["notes"]
        with MockModel(calls(client, machine.project)) as model:
            done = run(client, machine, model, packages)
        print(json.dumps({"notes": notes, "prompts": model.prompts(), "log": done.stderr}))


main(sys.argv[1])
