"""Where each harness keeps its hooks, and the entries that make it run memtend's."""

from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.harnesses.names import SKILL_MD
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Project

_OUR_COMMAND = lazy_pattern(r"memtend hook(?: --harness [\w-]+)?(?: \|\| true)?")
_SECONDS = 20


class HookSettings(NamedTuple):
    harness: str
    title: str
    folder: str
    """Under a project's root."""
    users_folder: tuple[str, str, str]
    """The variable that moves it, where it is otherwise, and the path from there."""
    file_name: str
    events: dict[str, str | None]
    """Each with the tools that it is limited to."""
    approval: str
    """What the harness will ask of the user."""
    timeout: int = _SECONDS
    is_flat: bool = False
    """Cursor lists handlers directly, and wants a version."""

    def paths(self, project: Project, *, for_user: bool) -> tuple[str, str]:
        """The settings and the skill."""
        variable, default, below = self.users_folder
        folder = project.folder_from(variable, default) + below if for_user else f"{project.root}/{self.folder}"
        return f"{folder}/{self.file_name}", f"{folder}/skills/memtend/{SKILL_MD}"

    def entry(self, event: str) -> dict[str, object]:
        # Without `|| true`, Gemini CLI would block every tool call of a teammate who has no memtend.
        command = f"memtend hook --harness {self.harness} || true"
        matcher = {"matcher": self.events[event]} if self.events[event] else {}
        if self.is_flat:
            return {"command": command, **matcher, "timeout": self.timeout}
        return {**matcher, "hooks": [{"type": "command", "command": command, "timeout": self.timeout}]}


def is_our_handler(handler: object) -> bool:
    return isinstance(handler, dict) and _OUR_COMMAND.fullmatch(str(handler.get("command"))) is not None


HOOK_SETTINGS = (
    HookSettings(
        "claude-code",
        "Claude Code",
        ".claude",
        ("CLAUDE_CONFIG_DIR", ".claude", ""),
        "settings.json",
        {"SessionStart": None, "PostToolUse": "Read|Write|Edit|MultiEdit|Bash", "Stop": None},
        "Claude Code runs the hooks once you have trusted the folder. It asks before the agent runs memtend itself.",
    ),
    HookSettings(
        "codex",
        "Codex",
        ".codex",
        ("CODEX_HOME", ".codex", ""),
        "hooks.json",
        {"SessionStart": None, "UserPromptSubmit": None, "PostToolUse": "^(apply_patch|Bash)$", "Stop": None},
        "Codex skips the hooks until you approve each of them in /hooks. A project's also need a trusted folder.",
    ),
    HookSettings(
        "gemini",
        "Gemini CLI",
        ".gemini",
        ("GEMINI_CLI_HOME", ".", "/.gemini"),
        "settings.json",
        {
            "SessionStart": None,
            "BeforeAgent": None,
            "AfterTool": "^(read_file|write_file|replace|run_shell_command)$",
            "AfterAgent": None,
        },
        "Gemini CLI runs a project's hooks only in a folder that you trust, and warns you when they are new.",
        timeout=_SECONDS * 1_000,
    ),
    HookSettings(
        "cursor",
        "Cursor",
        ".cursor",
        ("", ".cursor", ""),
        "hooks.json",
        {"sessionStart": None, "postToolUse": "Read|Write|Shell", "stop": None},
        "Cursor runs a project's hooks only in a workspace that you trust.",
        is_flat=True,
    ),
)


def hook_settings(harness: str) -> HookSettings:
    for settings in HOOK_SETTINGS:
        if settings.harness == harness:
            return settings
    names = ", ".join(settings.harness for settings in HOOK_SETTINGS)
    raise Refusal(f"memtend has no hooks for “{harness}”. It has them for: {names}")
