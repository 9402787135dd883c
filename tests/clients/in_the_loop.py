"""`python -m clients.in_the_loop SCENE` runs a real client with memtend plugged in, and prints what the model got."""

import json
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from clients.install import install
from clients.mock_model import MockModel, ToolCall
from clients.namespace import isolate
from clients.running import Machine, run

STORE = ".claude/memory"
RULE = "prune the young trees before the sap rises"
INDEX = """\
- [⭐⭐⭐ READ FIRST — Harvest](harvest.md) — where the harvest stands
- [Winter cut](winter-cut.md) — when to prune
- [Crates](crates.md) — what we pick into
"""


def memory(name, text):
    return f"---\nname: {name}\ndescription: {text}\ntype: feedback\n---\n\n{text}.\n"


def prepare(machine):
    machine.environment["PATH"] = f"{os.path.dirname(sys.executable)}:{machine.environment['PATH']}"
    machine.write(f"{STORE}/MEMORY.md", INDEX)
    machine.write(f"{STORE}/harvest.md", memory("harvest", "The early apples are in"))
    machine.write(f"{STORE}/winter-cut.md", memory("winter-cut", f"Always {RULE}"))
    machine.write(f"{STORE}/crates.md", memory("crates", "We pick into folding crates"))
    machine.write(f"{STORE}/baskets.md", memory("baskets", "Superseded by [[crates]]"))


def gemini_hooks(machine, packages):
    """The second run resumes the session, to get what the first found when its turn had ended."""
    machine.write(".gemini/settings.json", '{\n  // ours\n  "ui": {"hideTips": true}\n}\n')
    subprocess.run(["memtend", "install", "gemini"], cwd=machine.project, env=machine.environment, stdout=sys.stderr)
    calls = [
        ToolCall("read_file", {"file_path": f"{STORE}/baskets.md"}),
        ToolCall("write_file", {"file_path": f"{STORE}/late-cut.md", "content": memory("late-cut", f"Never {RULE}")}),
        # The quotes hide the file's name, so only the end of the turn can catch this write.
        ToolCall("run_shell_command", {"command": f"echo Hives arrive in April > {STORE}/bees.m''d"}),
    ]
    with MockModel(calls) as model:
        first = run("gemini", machine, model, packages, arguments=["--yolo"])
        second = run("gemini", machine, model, packages, arguments=["--resume", "latest"], prompt="Go on")
    return model.prompts(), first.stderr + second.stderr


def claude_hooks(machine, packages):
    """In a subfolder; and then at the root, where the shared settings hold the same hooks."""
    subprocess.run(
        ["memtend", "install", "claude-code"], cwd=machine.project, env=machine.environment, stdout=sys.stderr
    )
    machine.write(".claude/settings.json", (machine.project / ".claude/settings.local.json").read_text())
    machine.write("shed/saw.txt", "")
    with MockModel() as model:
        runs = [run("claude-code", machine, model, packages, folder=folder) for folder in ("shed", ".")]
    return model.prompts(), "".join(done.stderr for done in runs)


def codex_mcp(machine, packages):
    """With the configuration that the docs give."""
    page = (Path(__file__).parents[2] / "docs/hooks.md").read_text(encoding="utf-8")
    server = tomllib.loads(page.partition("```toml")[2].partition("```")[0])["mcp_servers"]["memtend"]
    server |= {"required": True, "startup_timeout_sec": 120}
    settings = {f"mcp_servers.memtend.{key}": value for key, value in server.items()}
    with MockModel([ToolCall("search", {"query": "folding"}, "mcp__memtend")]) as model:
        done = run("codex", machine, model, packages, settings=settings)
    return model.prompts(), done.stderr


def main(scene):
    packages = install()
    isolate()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        machine = Machine(folder)
        prepare(machine)
        scenes = {"gemini-hooks": gemini_hooks, "claude-hooks": claude_hooks, "codex-mcp": codex_mcp}
        prompts, log = scenes[scene](machine, packages)
        print(json.dumps({"prompts": prompts, "log": log}))


main(sys.argv[1])
