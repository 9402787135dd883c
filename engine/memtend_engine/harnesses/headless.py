"""How each harness is asked one question, on standard input, without the means to change a file.

Each obeys the settings of the folder that it starts in, and sends that folder's instructions unmasked. So it is started
in an empty folder, and is at most allowed to read the project from there.
"""

import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_ASK = "Follow the work order above. Answer with its JSON alone."
_STAND_INS = {"@": "\N{SMALL COMMERCIAL AT}", "$": "\N{SMALL DOLLAR SIGN}"}


class Headless(NamedTuple):
    command: tuple[str, ...]
    variables: Mapping[str, str]
    folder_option: str = ""
    """The option that lets it read a folder."""
    reads_project: bool = True
    mention: str = ""
    """A sign after which it takes a word for a file to send along, and cannot be told not to."""

    def arguments(self, folders: Sequence[str]) -> tuple[str, ...]:
        return (*self.command[1:], *(f"{self.folder_option}={folder}" for folder in folders if self.folder_option))

    def prompt(self, brief: str, root: str) -> str:
        where = f"The repository is in {root}, not in your working folder, so give that path to every search."
        notes = [where if self.reads_project else "You cannot read the repository."]
        if stand_in := _STAND_INS.get(self.mention):
            brief = brief.replace(self.mention, stand_in)
            notes.append(f"The sign {self.mention} is shown as {stand_in} above, but the files have the usual one.")
        return f"{brief}\n\n{' '.join(notes)}\n"

    def answer(self, output: str) -> str:
        said = answer_in(output)
        if stand_in := _STAND_INS.get(self.mention):
            return re.sub(rf"{stand_in}|\\u(?i:{ord(stand_in):x})", self.mention, said)  # JSON may escape it
        return said


HEADLESS = {
    "claude-code": Headless(
        (
            *("claude", "--print", "--output-format", "json", "--no-session-persistence"),
            *("--tools", "Read,Grep,Glob", "--permission-mode", "dontAsk"),
            *("--strict-mcp-config", "--safe-mode", "--setting-sources", "user"),
        ),
        {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"},  # else it sends every file that the brief mentions with @
        folder_option="--add-dir",
    ),
    "codex": Headless(
        ("codex", "exec", "--sandbox", "read-only", "--skip-git-repo-check", "--ephemeral", "-"),
        {},
        mention="$",  # it names one of the user's skills
    ),
    "gemini": Headless(
        # With nobody to approve them, the tools that write are left out in this mode.
        ("gemini", "--approval-mode", "default", "--output-format", "json", "--prompt", _ASK),
        # It runs only in a folder that it trusts, here the empty one. An editor would add the project to that.
        {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_CLI_IDE_WORKSPACE_PATH": ""},
        # Nothing stops it from sending the GEMINI.md, with all that it imports, of any folder that it may read.
        reads_project=False,
        mention="@",
    ),
}


def answer_in(output: str) -> str:
    """The model's own words, where the harness wraps them in JSON. Set to be verbose, Claude Code lists every event."""
    try:
        wrapper = json.loads(output)
    except (ValueError, RecursionError):
        return output
    events = [event for event in (wrapper if isinstance(wrapper, list) else [wrapper]) if isinstance(event, dict)]
    answers = (event.get(key) for event in reversed(events) for key in ("result", "response"))
    return next((answer for answer in answers if isinstance(answer, str)), output)
