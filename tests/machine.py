"""Other projects on the scratch machine."""

import json

from memtend_engine.harnesses.claude_code import project_slugs


def auto_memory(box, project):
    return box.home / ".claude/projects" / project_slugs(str(project))[0] / "memory"


def record(project, session, *reads):
    calls = [{"type": "tool_use", "name": "Read", "input": {"file_path": str(path)}} for path in reads]
    return json.dumps({"cwd": str(project), "sessionId": session, "message": {"content": calls}}) + "\n"


def project(box, name, *, exists=True, recorded=True, stem="pruning", says=None, kind="reference"):
    root = box.home / "code" / name
    if exists:
        root.mkdir(parents=True, exist_ok=True)
    box.memory(stem, says or f"Pruning at {name}", f"Notes from {name}.", kind=kind, folder=auto_memory(box, root))
    if recorded:
        box.write(auto_memory(box, root).parent / f"{name.replace('/', '')}.jsonl", record(root, name))
    return root
