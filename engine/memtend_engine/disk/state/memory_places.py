"""Where the memories around a working folder were at the last scan.

The hook asks this on every tool call, so the module imports nothing of the engine's until it has to write.
"""

import json
import os
import zlib
from collections.abc import Iterable

_NAME = "memory-places-1"


def _file_for(cwd: str) -> str:
    base = os.environ.get("XDG_CACHE_HOME", "")
    base = base if os.path.isabs(base) else os.path.expanduser("~/.cache")
    return f"{base}/memtend/{_NAME}/{zlib.crc32(os.fsencode(cwd)):08x}.json"


def resolved(name: str, cwd: str) -> str:
    return os.path.realpath(os.path.join(cwd, os.path.expanduser(name)))


def may_hold_memory(cwd: str, names: Iterable[str]) -> bool:
    """True where it is not known. A folder that is named for memory may have appeared since the scan."""
    cwd = os.path.realpath(cwd)
    paths = [resolved(name, cwd) for name in names]
    if any("memor" in os.path.dirname(path.removeprefix(cwd)).lower() for path in paths):
        return True
    try:
        with open(_file_for(cwd), "rb") as file:
            known = json.load(file)
        return known["cwd"] != cwd or any(p in known["files"] or p.startswith(tuple(known["folders"])) for p in paths)
    except (OSError, ValueError, KeyError, TypeError):
        return True


def save_places(cwd: str, folders: Iterable[str], files: Iterable[str]) -> None:
    from contextlib import suppress

    from memtend_engine.disk.state.files import write_private

    inside = tuple(sorted({f"{os.path.realpath(folder)}/" for folder in folders}))
    known = {"cwd": cwd, "folders": inside, "files": sorted({path for path in files if not path.startswith(inside)})}
    with suppress(OSError):
        write_private(_file_for(cwd), json.dumps(known).encode(), durable=False)
