"""One turn of a real client on a scratch machine, with its updates and telemetry off."""

import json
import os
import platform
import subprocess
from pathlib import Path

from clients.namespace import is_isolated

_KEY = "not-a-real-key"
_SECONDS = 180
_BEFORE_PROMPT = {"claude-code": ["--print"], "gemini": ["--prompt"]}
# The launchers of Claude Code and OpenCode are set up by install scripts, and we run none.
_SYSTEM = "linux-arm64" if platform.machine() == "aarch64" else "linux-x64"


class Machine:
    """A home folder with one git project in it."""

    def __init__(self, folder):
        self.home = Path(folder).resolve() / "home"
        self.project = self.home / "work/orchard"
        self.project.mkdir(parents=True, exist_ok=True)
        self.environment = {"HOME": str(self.home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        for variable, name in {
            "CLAUDE_CONFIG_DIR": ".claude",
            "CODEX_HOME": ".codex",
            "XDG_CACHE_HOME": ".cache",
            "XDG_CONFIG_HOME": ".config",
            "XDG_DATA_HOME": ".local/share",
            "XDG_STATE_HOME": ".local/state",
        }.items():
            self.environment[variable] = str(self.home / name)
        subprocess.run(["git", "init", "--quiet", self.project], env=self.environment, check=True)

    def write(self, name, content):
        """`name` starts from the project, or with `~/` from the home folder. A `Path` makes a symlink."""
        path = self.home / name[2:] if name.startswith("~/") else self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            path.symlink_to(content)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())


def set_up(client, machine, model, packages, trusted=True, settings=None):
    """Writes the user's settings, and returns the client's command and variables.

    `trusted` may be None for no verdict. `settings` are added to the user's: dotted keys for Codex, else JSON.
    """
    if not is_isolated():
        raise RuntimeError("A real client runs only inside the namespace; call isolate() first")
    start = {"claude-code": _claude_code, "codex": _codex, "gemini": _gemini, "opencode": _opencode}[client]
    return start(machine, model.url, packages, trusted, settings or {})


def run(client, machine, model, packages, *, prompt="Hello", folder=".", trusted=True, settings=None, arguments=()):
    command, variables = set_up(client, machine, model, packages, trusted, settings)
    return subprocess.run(
        [*command, *arguments, *_BEFORE_PROMPT.get(client, ()), prompt],
        cwd=machine.project / folder,
        env=machine.environment | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=_SECONDS,
    )


def _claude_code(machine, url, packages, trusted, settings):
    verdicts = {} if trusted is None else {str(machine.project): {"hasTrustDialogAccepted": trusted}}
    machine.write("~/.claude/.claude.json", json.dumps({"hasCompletedOnboarding": True, "projects": verdicts}))
    machine.write("~/.claude/settings.json", json.dumps(settings))
    variables = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": _KEY, "CLAUDE_CODE_TMPDIR": str(machine.home / ".tmp")}
    variables["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
    for feature in ("AUTOUPDATER", "ERROR_REPORTING", "TELEMETRY"):
        variables[f"DISABLE_{feature}"] = "1"
    return [packages / f"@anthropic-ai/claude-code-{_SYSTEM}/claude"], variables


def _codex(machine, url, packages, trusted, settings):
    off = ["check_for_update_on_startup", "analytics.enabled", "feedback.enabled"]
    off += [f"features.{name}" for name in ("apps", "plugins", "remote_plugin", "daemon_auto_start", "daemon_updates")]
    provider = {"name": "local", "base_url": f"{url}/v1", "wire_api": "responses", "env_key": "LOCAL_KEY"}
    values = {
        "model": "local",
        "model_provider": "local",
        # Its sandbox would put a /tmp/.git there for a moment, and other tests would take /tmp for their project.
        "sandbox_workspace_write.exclude_slash_tmp": True,
        **dict.fromkeys(off, False),
        **dict.fromkeys(("otel.exporter", "otel.metrics_exporter"), "none"),
        **{f"model_providers.local.{key}": value for key, value in provider.items()},
        **settings,
    }
    if trusted is not None:
        values[f'projects."{machine.project}".trust_level'] = "trusted" if trusted else "untrusted"
    machine.write("~/.codex/config.toml", "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items()))
    return [packages / ".bin/codex", "exec"], {"LOCAL_KEY": _KEY}


def _gemini(machine, url, packages, trusted, settings):
    values = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "general": dict.fromkeys(("enableAutoUpdate", "enableAutoUpdateNotification"), False),
    }
    machine.write("~/.gemini/settings.json", json.dumps(values | settings))
    if trusted is not None:
        verdict = "TRUST_FOLDER" if trusted else "DO_NOT_TRUST"
        machine.write("~/.gemini/trustedFolders.json", json.dumps({str(machine.project): verdict}))
    variables = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": _KEY}
    return [packages / ".bin/gemini", "--model", "gemini-2.5-flash"], variables


def _opencode(machine, url, packages, _, settings):
    options = {"apiKey": _KEY, "baseURL": f"{url}/v1"}
    values = {
        "provider": {"local": {"npm": "@ai-sdk/openai-compatible", "models": {"mock": {}}, "options": options}},
        "enabled_providers": ["local"],
        "model": "local/mock",
        "share": "disabled",
        "autoupdate": False,
    }
    machine.write("~/.config/opencode/opencode.json", json.dumps(values | settings))
    variables = {"npm_config_offline": "true"}
    for feature in ("AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH"):
        variables[f"OPENCODE_DISABLE_{feature}"] = "1"
    return [packages / f"opencode-{_SYSTEM}/bin/opencode", "run", "--title", "check"], variables
