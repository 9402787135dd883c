"""The hook and MCP files of a workspace."""

import re
from typing import NamedTuple

from memtend_engine.disk.reader import DiskReader
from memtend_engine.model import Snapshot, joined


class ConfigFiles(NamedTuple):
    paths: tuple[str, ...]


def gather_config_files(snapshot: Snapshot, reader: DiskReader) -> ConfigFiles | None:
    """The hook and MCP files that a workspace keeps under config/."""
    top = joined(snapshot.project.root, "config")
    entries = [(f"{top}/{entry.name}", entry) for entry in reader.entries(top, watch=False)]
    folders = [path for path, entry in entries if entry.is_folder and not entry.is_link]
    entries += [
        (f"{folder}/{entry.name}", entry) for folder in folders for entry in reader.entries(folder, watch=False)
    ]
    paths = sorted(path for path, entry in entries if setting_in(entry.name))
    return ConfigFiles(tuple(paths)) if paths else None


def setting_in(text: str) -> str | None:
    """`hook` or `mcp`, where the text speaks of one."""
    match = re.search(r"(?i)(?<![a-z])(hook|mcp)s?(?![a-z])", text)
    return match[1].lower() if match else None
