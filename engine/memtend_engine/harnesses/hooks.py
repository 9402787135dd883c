"""Each harness's hooks: where it keeps them, what an event means, and how an answer reaches the model."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.harnesses.names import SKILL_MD
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Project
from memtend_engine.text.tool_calls import markdown_named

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
    local_name: str | None = None
    """The project's settings that also count in its subfolders, where `file_name` does not."""

    def paths(self, project: Project, *, for_user: bool) -> tuple[str, str]:
        """The settings and the skill."""
        variable, default, below = self.users_folder
        folder = project.folder_from(variable, default) + below if for_user else f"{project.root}/{self.folder}"
        name = self.file_name if for_user else self.local_name or self.file_name
        return f"{folder}/{name}", f"{folder}/skills/memtend/{SKILL_MD}"

    def holders(self, project: Project, *, for_user: bool) -> list[str]:
        """All the settings that may hold our hooks: a team may share them, and release 43de57b put them there."""
        path = self.paths(project, for_user=for_user)[0]
        return list(dict.fromkeys([path, f"{path.rpartition('/')[0]}/{self.file_name}"]))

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
        local_name="settings.local.json",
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


class Moment(StrEnum):
    START = "start"
    PROMPT = "prompt"
    READ = "read"
    WRITE = "write"
    END = "end"


_TOOL_EVENTS = ("PostToolUse", "AfterTool", "postToolUse")
_MOMENTS = {
    **dict.fromkeys(("SessionStart", "sessionStart"), Moment.START),
    **dict.fromkeys(("UserPromptSubmit", "BeforeAgent"), Moment.PROMPT),
    **dict.fromkeys(("Stop", "AfterAgent", "stop"), Moment.END),
}
_TOOLS = {
    **dict.fromkeys(("Read", "read_file", "Bash", "Shell", "run_shell_command"), Moment.READ),
    **dict.fromkeys(("Write", "Edit", "MultiEdit", "apply_patch", "write_file", "replace"), Moment.WRITE),
}


class Event(NamedTuple):
    name: str
    moment: Moment
    harness: str
    session: str
    """A subagent has a context of its own, and so counts as another session."""
    files: list[str]
    forgets: bool
    """The model's context was cleared or compacted."""
    is_prolonged: bool
    """A hook has already made this turn go on."""
    is_stopped: bool
    """The turn did not end by itself: the user stopped it, or it failed. Only Cursor runs a hook then."""

    @property
    def reaches_model(self) -> bool:
        """At the end of a turn, Codex and Gemini CLI pass words to the model only by rejecting its answer."""
        return self.moment is not Moment.END or (self.harness in ("claude-code", "cursor") and not self.is_stopped)

    def answer(self, text: str) -> dict[str, object]:
        if not self.reaches_model:
            return {"systemMessage": text}
        if self.harness == "cursor":
            return {"followup_message" if self.moment is Moment.END else "additional_context": text}
        return {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": text}}


def read_event(message: Mapping[str, object], harness: str | None = None) -> Event | None:
    """None for an event that memtend has no use for. `harness` is the one that the hook was installed for."""
    name = str(message.get("hook_event_name"))
    moment = _TOOLS.get(str(message.get("tool_name"))) if name in _TOOL_EVENTS else _MOMENTS.get(name)
    if moment is None:
        return None
    session = message.get("session_id") or message.get("conversation_id") or message.get("transcript_path")
    return Event(
        name,
        moment,
        _sender(name, message, harness),
        f"{session} {message.get('agent_id') or ''}",
        markdown_named(message.get("tool_input")),
        forgets=moment is Moment.START and message.get("source") in ("clear", "compact"),
        is_prolonged=bool(message.get("stop_hook_active") or message.get("loop_count")),
        is_stopped=moment is Moment.END and message.get("status", "completed") != "completed",
    )


def _sender(name: str, message: Mapping[str, object], installed_for: str | None) -> str:
    """The event's own name decides first, because Cursor also runs the hooks that were set up for Claude Code."""
    if name[0].islower():
        return "cursor"
    if name.startswith(("Before", "After")):
        return "gemini"
    if installed_for in ("codex", "gemini"):
        return installed_for
    return "codex" if "turn_id" in message else "claude-code"
