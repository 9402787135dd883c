"""The Markdown files that an agent's tool call names."""

import re

_PATH_KEYS = ("file_path", "path", "absolute_path", "target_file")
_ENDINGS = (".md", ".mdc")
_MOST_FILES = 50


def markdown_named(tool_input: object) -> list[str]:
    """As written, so perhaps relative. A patch and a shell command both arrive as `command`."""
    if not isinstance(tool_input, dict):
        return []
    names = [name for key in _PATH_KEYS if isinstance(name := tool_input.get(key), str)]
    command = tool_input.get("command")
    if isinstance(command, str) and ".md" in command.lower():
        names += _in_patch(command) or _in_command(command)
    return [name for name in dict.fromkeys(names) if name.lower().endswith(_ENDINGS) and "\0" not in name][:_MOST_FILES]


def _in_patch(patch: str) -> list[str]:
    return [name.strip() for name in re.findall(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", patch)]


def _in_command(command: str) -> list[str]:
    return ["".join(word) for word in re.findall(r"""'([^'\n]*)'|"([^"\n]*)"|([^\s'";|&<>()=]+)""", command)]
