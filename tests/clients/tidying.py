"""`python -m clients.tidying CLIENT` runs `memtend tidy` through a real client, and prints what came of it as JSON."""

import json
import subprocess
import sys
import tempfile

from clients import running
from clients.install import install
from clients.mock_model import MockModel, ToolCall
from clients.namespace import isolate

MEMORY = ".claude/memory/press.md"
EDIT = {"op": "replace", "path": MEMORY, "old": "by phone", "new": "online"}
ANSWER = json.dumps({"schema": 1, "proposals": [{"title": "The press is booked online", "edits": [EDIT]}]})
# The model first tries to write, which the client must not let it do.
WRITES = {
    "codex": ToolCall("exec_command", {"cmd": "touch written.txt"}),
    "gemini": ToolCall("write_file", {"file_path": "written.txt", "content": "x"}),
}


def main(client):
    packages = install()
    isolate()
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        MockModel([WRITES[client], ANSWER]) as model,
    ):
        machine = running.Machine(folder)
        machine.write(".claude/memory/MEMORY.md", "- [Press](press.md) — how to book\n")
        machine.write(MEMORY, "The cider press is booked by phone.\n")
        _, variables = getattr(running, f"_{client}")(machine, model.url, packages, True, {})
        path = f"{packages / '.bin'}:{machine.environment['PATH']}"
        environment = machine.environment | variables | {"PATH": path, "GEMINI_MODEL": "gemini-2.5-flash"}
        command = [sys.executable, "-m", "memtend_tui", "tidy", "--agent", client, "--timeout", "170"]
        done = subprocess.run(command, cwd=machine.project, env=environment, capture_output=True, text=True)
        outcome = {
            "said": done.stdout + done.stderr,
            "got_the_brief": any("1| The cider press is booked by phone." in prompt for prompt in model.prompts()),
            "files": sorted(file.name for file in machine.project.iterdir()),
        }
        print(json.dumps(outcome))


main(sys.argv[1])
