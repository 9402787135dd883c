"""Answers as bytes that only the same code reads back."""

import pickle
import sys
import zlib
from enum import Enum
from io import BytesIO
from typing import Any

from memtend_engine.disk.state.fingerprints import own_code


def _seal(data: bytes) -> bytes:
    """Differs if the data is damaged, or was written by other code."""
    return own_code() + zlib.crc32(data).to_bytes(4)


def sealed(answers: dict[bytes, Any]) -> bytes:
    data = pickle.dumps(answers)
    return _seal(data) + data


def unsealed(stored: bytes) -> dict[bytes, Any]:
    """Empty if the bytes are stale or damaged."""
    data = stored[len(_seal(b"")) :]
    if not stored.startswith(_seal(data)):
        return {}
    try:
        answers = _DataReader(BytesIO(data)).load()
    except (pickle.UnpicklingError, EOFError):
        return {}
    return answers if isinstance(answers, dict) else {}


class _DataReader(pickle.Unpickler):
    """Builds only our own named tuples and enums, so a cache can run no code."""

    def find_class(self, module: str, name: str) -> Any:
        found = getattr(sys.modules.get(module), name, None) if module.startswith("memtend_engine.") else None
        if isinstance(found, type) and issubclass(found, tuple | Enum):
            return found
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")
