"""Most tool calls touch no memory. They are told apart here, before the rest of the engine is imported."""

from memtend_engine.disk.state.memory_places import may_hold_memory
from memtend_engine.text.tool_calls import markdown_named


def working_folder(message: dict[str, object]) -> str | None:
    """The hook's own process may have been started anywhere."""
    roots = message.get("workspace_roots")
    folder = message.get("cwd") or (roots[0] if isinstance(roots, list) and roots else None)
    return folder if isinstance(folder, str) and "\0" not in folder else None


def is_worth_a_look(message: dict[str, object]) -> bool:
    if (cwd := working_folder(message)) is None:
        return False
    if "tool_name" not in message:
        return True
    names = markdown_named(message.get("tool_input"))
    return bool(names) and may_hold_memory(cwd, names)
