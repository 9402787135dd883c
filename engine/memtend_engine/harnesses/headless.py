"""How each harness is asked one question, on standard input, without the means to change a file."""

from memtend_engine.text.encoding import json_object

_ASK = "Follow the work order above. Answer with its JSON alone."

HEADLESS = {
    "claude-code": (
        *("claude", "--print", "--output-format", "json", "--no-session-persistence"),
        *("--tools", "Read,Grep,Glob", "--strict-mcp-config", "--safe-mode"),
    ),
    # A trusted project would otherwise get a sandbox that it can write in.
    "codex": ("codex", "exec", "--sandbox", "read-only", "--skip-git-repo-check", "--ephemeral", "-"),
    # With nobody to approve them, the tools that write are left out in this mode.
    "gemini": ("gemini", "--approval-mode", "default", "--output-format", "json", "--prompt", _ASK),
}


def answer_in(output: str) -> str:
    """The model's own words, where the harness wraps them in JSON."""
    wrapper = json_object(output)
    return next((wrapper[key] for key in ("result", "response") if isinstance(wrapper.get(key), str)), output)
