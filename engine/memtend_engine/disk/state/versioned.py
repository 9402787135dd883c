"""A state file of ours: a JSON object with its format's version, and optionally the bytes of files behind it."""

import json
import os
import zlib
from collections.abc import Callable, Iterable, Mapping
from io import BytesIO
from typing import Any, NamedTuple, TypeVar

from memtend_engine.disk.reader import read_file
from memtend_engine.disk.state.files import write_private
from memtend_engine.errors import Refusal, require_version

Parsed = TypeVar("Parsed")
_ANY_SIZE = 1 << 30
DAMAGE = (OSError, zlib.error, ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError)


class Damaged(Refusal):
    """A state file cannot be understood."""


class Unwritable(Refusal):
    """A state file cannot be saved."""


class StateFile(NamedTuple):
    """`advice` tells the user what to do about damage."""

    path: str
    version: int
    advice: str = "remove it to start afresh"
    older: tuple[int, ...] = ()
    """The earlier versions that its parser reads too."""

    def load(self, parse: Callable[[dict[str, Any]], Parsed]) -> Parsed | None:
        """None if there is no file. `parse` may simply fail on a wrong shape."""
        return self._read(lambda raw: parse(self._checked(json.loads(raw))))

    def save(self, fields: Mapping[str, object], *, durable: bool = True) -> None:
        self._write(json.dumps({"version": self.version, **fields}).encode(), durable)

    def load_packed(self, parse: Callable[[dict[str, Any], BytesIO], Parsed]) -> Parsed | None:
        def parse_both(raw: bytes) -> Parsed:
            head, contents = unpacked(raw)
            return parse(self._checked(head), contents)

        return self._read(parse_both)

    def save_packed(self, fields: Mapping[str, object], contents: Iterable[bytes]) -> None:
        self._write(packed({"version": self.version, **fields}, contents), durable=True)

    def _checked(self, stored: dict[str, Any]) -> dict[str, Any]:
        if int(stored["version"]) not in self.older:
            require_version(int(stored["version"]), self.version, self.path)
        return stored

    def _read(self, parse: Callable[[bytes], Parsed]) -> Parsed | None:
        if not os.path.lexists(self.path):
            return None
        try:
            return parse(read_file(self.path, _ANY_SIZE)[0])
        except DAMAGE:
            raise Damaged(f"{self.path} is damaged; {self.advice}") from None

    def _write(self, data: bytes, durable: bool) -> None:
        try:
            write_private(self.path, data, durable=durable)
        except OSError as error:
            raise Unwritable(f"{self.path} cannot be written: {error.strerror or error}") from None


def packed(head: object, contents: Iterable[bytes]) -> bytes:
    """One line of JSON and then the bytes, compressed."""
    return zlib.compress(b"".join([json.dumps(head).encode(), b"\n", *contents]), 1)


def unpacked(raw: bytes) -> tuple[Any, BytesIO]:
    head, _, contents = zlib.decompress(raw).partition(b"\n")
    return json.loads(head), BytesIO(contents)
