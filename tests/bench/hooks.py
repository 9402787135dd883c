"""The cost of `memtend hook`, beside that of an unchanged audit."""

import json

from audits import run
from site_under_test import MEMTEND

AUDIT = "unchanged audit"
MOST_AUDITS = {"code file": 0.25, "other Markdown": 0.25, "start": 2, "read": 2, "write": 2, "end of turn": 2}


def measure_hooks(site, runs):
    """The least CPU seconds of `runs`. Each run is a new session, so that nothing is skipped as already said."""
    memory = sorted(path for path in site.store.glob("*.md") if path.name != "MEMORY.md")[site.size // 2]
    text, costs = memory.read_text(), {}

    def measure(name, command, given=b""):
        seconds = run(site, [*MEMTEND, *command], given)[0].seconds
        costs[name] = min(seconds, costs.get(name, seconds))

    def hook(name, session, event, tool=None, path=None):
        message = {"hook_event_name": event, "session_id": str(session), "cwd": str(site.repo)}
        message |= {"tool_name": tool, "tool_input": {"file_path": str(path)}} if tool else {}
        measure(name, ["hook"], json.dumps(message).encode())

    for session in range(runs):
        for _ in range(2):
            measure(AUDIT, ["audit", "--format", "json"])
        hook("start", session, "SessionStart")
        hook("code file", session, "PostToolUse", "Edit", site.repo / "main.py")
        hook("other Markdown", session, "PostToolUse", "Read", site.repo / "README.md")
        hook("read", session, "PostToolUse", "Read", memory)
        memory.write_text(f"{text}\nThe agent added this line.\n")
        hook("write", session, "PostToolUse", "Write", memory)
        memory.write_text(f"{text}\nThe shell added this one.\n")
        hook("end of turn", session, "Stop")
        memory.write_text(text)
    return costs
