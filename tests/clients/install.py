"""The pinned clients, installed once into a cache folder."""

import fcntl
import os
import platform
import shutil
import subprocess
from pathlib import Path

PINNED = {
    "claude-code": "@anthropic-ai/claude-code@2.1.328",
    "codex": "@openai/codex@0.177.3",
    "gemini": "@google/gemini-cli@0.72.0",
    "opencode": "opencode-ai@1.19.5",
}
CACHE_VARIABLE = "MEMTEND_CLIENTS"
_OLDEST_NODE = 20


class Unavailable(Exception):
    """The message says why the clients cannot run on this machine."""


def install():
    """Returns the `node_modules` folder. Only the first call for a set of versions uses the network."""
    cache = Path(os.environ.get(CACHE_VARIABLE) or Path(__file__).parents[2] / ".venv/clients").resolve()
    folder = cache / "-".join(package.rpartition("@")[2] for package in PINNED.values())
    _require_node()
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            options = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", "--prefix", str(folder)]
            if subprocess.run(["npm", "install", *options, *PINNED.values()]).returncode:
                raise SystemExit(f"npm could not install the clients into {folder}")
            (folder / "complete").touch()
    return folder / "node_modules"


def _require_node():
    if platform.system() != "Linux":
        raise Unavailable("only Linux has the network namespaces that keep the clients offline")
    if not shutil.which("node") or not shutil.which("npm"):
        raise Unavailable("Node.js and npm are not installed")
    version = subprocess.check_output(["node", "--version"], text=True).strip()
    if int(version.lstrip("v").partition(".")[0]) < _OLDEST_NODE:
        raise Unavailable(f"the clients need Node.js {_OLDEST_NODE}, and this is {version}")
