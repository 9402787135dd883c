"""Playing a harness: sending the hook an event, and reading its answer."""

import io
import json
from unittest.mock import patch


def piped(raw, encoding="utf-8"):
    return io.TextIOWrapper(io.BytesIO(raw), encoding)


def answer_to(box, event, *flags, session="one", **fields):
    message = {"hook_event_name": event, "session_id": session, "cwd": str(box.root), **fields}
    with patch("sys.stdin", piped(json.dumps(message).encode())):
        ran = box.run("hook", *flags)
    assert ran.err == ""
    return json.loads(ran.out or "{}")


def told(box, event, tool=None, path=None, **fields):
    """What Claude Code would add to the model's context."""
    if tool:
        fields |= {"tool_name": tool, "tool_input": {"command" if tool == "Bash" else "file_path": path}}
    return answer_to(box, event, **fields).get("hookSpecificOutput", {}).get("additionalContext", "")


def after_read(box, path, **fields):
    return told(box, "PostToolUse", "Read", path, **fields)


def after_write(box, path, **fields):
    return told(box, "PostToolUse", "Write", path, **fields)
