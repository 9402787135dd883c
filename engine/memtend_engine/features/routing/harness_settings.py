"""Where a hook or an MCP server is set. We point at these files and never write them."""

import re
from typing import NamedTuple

from memtend_engine.harnesses import DEFAULT_HARNESS, all_harnesses
from memtend_engine.instructions.audience import harnesses_in_use
from memtend_engine.model import Snapshot


class ConfigFiles(NamedTuple):
    paths: tuple[str, ...]


def setting_in(text: str) -> str | None:
    """`hook` or `mcp`, where the text speaks of one."""
    match = re.search(r"(?i)(?<![a-z])(hook|mcp)s?(?![a-z])", text)
    return match[1].lower() if match else None


def setting_files(snapshot: Snapshot, setting: str) -> list[str]:
    """The workspace's own files under config/, else those of the harnesses in use."""
    own = snapshot.evidence(ConfigFiles) or ConfigFiles(())
    kept = [snapshot.project.short(path) for path in own.paths if setting_in(path.rpartition("/")[2]) == setting]
    files = {harness.name: name for harness in all_harnesses() for kind, name in harness.settings if kind == setting}
    return kept or [files[name] for name in harnesses_in_use(snapshot) if name in files] or [files[DEFAULT_HARNESS]]
