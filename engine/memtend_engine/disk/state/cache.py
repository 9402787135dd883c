"""Results that are slow to compute. A cache that is stale, corrupt or unwritable is just a miss."""

import json
import os
import zlib
from contextlib import suppress
from typing import Any

from memtend_engine.disk.reader import read_file
from memtend_engine.disk.state.files import write_private
from memtend_engine.version import VERSION

_LARGEST = 200_000_000


def load_cached(folder: str, name: str, key: str) -> Any:
    """What `save_cached` stored under the same `key`, else None."""
    try:
        # zlib's checksum catches damage that would still parse.
        stored = json.loads(zlib.decompress(read_file(os.path.join(folder, name), _LARGEST)[0]))
        return stored["value"] if stored["key"] == [VERSION, key] else None
    except (zlib.error, ValueError, TypeError, KeyError, RecursionError):
        return None


def save_cached(folder: str, name: str, key: str, value: Any) -> None:
    data = zlib.compress(json.dumps({"key": [VERSION, key], "value": value}).encode(), 1)
    with suppress(OSError):
        write_private(os.path.join(folder, name), data, durable=False)
