"""Each harness's hook events: what one means, and the shape of the answer that reaches the model."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.text.tool_calls import markdown_named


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
