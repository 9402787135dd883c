"""The tasks and versions that a project's manifests, pin files and lock files declare."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache

PIN = "pin"
"""The family of versions. Each other family is named for a task runner."""

_VERSION = r"(\d+(?:\.\d+)*)"
_RUNTIME_FILES = {
    ".nvmrc": "node",
    ".node-version": "node",
    ".python-version": "python",
    ".ruby-version": "ruby",
    ".java-version": "java",
    ".bun-version": "bun",
    "rust-toolchain": "rust",
}
_LOCKED = rf'name(?<![^\n]name) = "([\w.-]+)"\nversion = "{_VERSION}"'
_PIN_PATTERNS = {
    ".tool-versions": rf"(?m)^([\w-]+) +{_VERSION}",
    "go.mod": rf"(?m)^(?:require |\t)?(?:[^\s/]+/)*?([\w.-]+)(?:/v\d+)? v?{_VERSION}(?![\d.-]| // indirect)",
    "Gemfile.lock": rf"(?m)^    ([\w-]+) \({_VERSION}",
    "Cargo.lock": _LOCKED,
    "uv.lock": _LOCKED,
    "poetry.lock": _LOCKED,
    "requirements.txt": rf"(?m)^([\w.-]+)(?:\[[\w,-]*\])?=={_VERSION}",
    "package-lock.json": rf'\n    "node_modules/([\w.-]+)": \{{\s+"version": "{_VERSION}"',
    "pnpm-lock.yaml": rf"\n      ([\w.-]+):\n        specifier: [^\n]*\n        version: {_VERSION}",
    "yarn.lock": rf'\n"?([\w.-]+)@[^\n]*\n  version:? "?{_VERSION}',
}
_TASK_FILES = {
    "package.json": "npm",
    "composer.json": "composer",
    "deno.json": "deno",
    **dict.fromkeys(("Makefile", "makefile", "GNUmakefile"), "make"),
    **dict.fromkeys(("justfile", "Justfile", ".justfile"), "just"),
    **dict.fromkeys(("Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml"), "task"),
}
_TASK_ENDINGS = {"mk": "make", "just": "just"}
_MAKE_RULE = r"(?m)^([^\s:=#][^:=#\n]*)::?(?![:=])([^\n]*(?:\n\t[^\n]*)*)"
_RECIPE = r"(?m)^(?:alias )?@?([A-Za-z_][\w-]*+)([^:\n]*+:[^\n]*(?:\n[ \t][^\n]*)*)"
MANAGERS = {
    "npm": ("npm install", "package-lock.json", "npm-shrinkwrap.json"),
    "pnpm": ("pnpm install", "pnpm-lock.yaml"),
    "yarn": ("yarn install", "yarn.lock"),
    "bun": ("bun install", "bun.lock", "bun.lockb"),
    "uv": ("uv sync", "uv.lock"),
    "poetry": ("poetry install", "poetry.lock"),
    "pipenv": ("pipenv install", "Pipfile.lock"),
}
"""Each package manager's command to install, and its lock files."""
PYTHON_MANAGERS = ("uv", "poetry", "pipenv")
_ALIASES = {"nodejs": "node", "golang": "go"}


def families_of(path: str) -> tuple[str, ...]:
    """What the file can declare; nothing if it is no manifest."""
    name = path.rpartition("/")[2]
    if name == "package.json":
        return "npm", PIN
    if name in _RUNTIME_FILES or name in _PIN_PATTERNS or name == "rust-toolchain.toml":
        return (PIN,)
    family = _TASK_FILES.get(name) or ("." in name and _TASK_ENDINGS.get(name.rpartition(".")[2]))
    return (family,) if family else ()


@lru_cache(maxsize=20_000)
def tool_name(written: str) -> str:
    """One spelling for Node.js, nodejs and node."""
    name = re.sub(r"\.js$|\W|_", "", written.lower())
    return _ALIASES.get(name, name)


def declared(path: str, family: str, raw: bytes) -> dict[str, str] | None:
    """Each task with what it runs, or each tool with its versions, spaced. None if the file cannot be read."""
    name, text = path.rpartition("/")[2], raw.decode("utf-8-sig", errors="replace")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        return _pins(name, text) if family == PIN else _tasks(family, text)
    except (ValueError, AttributeError, TypeError, RecursionError):
        return None


def _tasks(family: str, text: str) -> dict[str, str]:
    if family == "make":
        rules = re.findall(_MAKE_RULE, text.replace("\\\n", " "))
        return {target: body for targets, body in rules for target in targets.split()}
    if family == "just":
        return dict(re.findall(_RECIPE, text))
    if family == "task":
        return dict(re.findall(r"""(?m)^ {2,4}["']?([\w:-]+)["']?:(?!\S)(?=([^\n]*(?:\n    [^\n]*)*))""", text))
    section = json.loads(text).get("tasks" if family == "deno" else "scripts", {})
    return {name: str(body) for name, body in section.items()}


def _pins(name: str, text: str) -> dict[str, str]:
    found: Iterable[tuple[str, str]]
    if name == "package.json":
        manifest = json.loads(text)
        ranges = {**manifest.get("devDependencies", {}), **manifest.get("dependencies", {})}
        if manager := manifest.get("packageManager"):
            ranges[manager.partition("@")[0]] = manager.partition("@")[2].partition("+")[0]
        found = ((tool, v[1]) for tool, wanted in ranges.items() if (v := re.fullmatch(rf"[~^]?{_VERSION}", wanted)))
    elif name in _PIN_PATTERNS:
        found = re.findall(_PIN_PATTERNS[name], text)
    else:
        pinned = re.findall(rf'(?m)^(?:v|ruby-|channel = ")?{_VERSION}"?\s*$', text)
        found = ((_RUNTIME_FILES[name.removesuffix(".toml")], version) for version in pinned)
    pins: dict[str, str] = {}
    for tool, version in found:
        key = tool_name(tool)
        pins[key] = f"{pins[key]} {version}" if key in pins else version
    return pins


def covers(claimed: str, version: str) -> bool:
    """Whether `claimed` can mean `version`, as 20 and 20.11 can mean 20.11.0."""
    return all(a == b for a, b in zip(claimed.split("."), version.split("."), strict=False))
