"""Our own files, private to the user, and the lock on writing.

A state file is a JSON object with its format's version, and optionally the bytes of files behind it.
"""

import fcntl
import json
import os
import threading
import time
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from io import BytesIO
from typing import Any, NamedTuple, TypeVar

from memtend_engine.disk.reader import ANY_SIZE, read_file
from memtend_engine.errors import Refusal, require_version
from memtend_engine.model import Project
from memtend_engine.text.words import digest, slug

_POLL_SECONDS = 0.05
_holders: set[tuple[str, int]] = set()


def _key(project: Project) -> str:
    return f"{slug(project.name)[:40]}-{digest(project.root)}"


def project_state(project: Project) -> str:
    return os.path.join(project.state_folder, "projects", _key(project))


def project_cache(project: Project) -> str:
    return os.path.join(project.cache_folder, "projects", _key(project))


def make_private_folder(folder: str) -> None:
    if not os.path.isdir(folder):
        make_private_folder(os.path.dirname(folder))
        with suppress(FileExistsError):
            os.mkdir(folder, 0o700)


def write_private(path: str, data: bytes, *, durable: bool = True) -> None:
    """Replace a file of ours whole or not at all."""
    make_private_folder(os.path.dirname(path))
    temporary = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        os.replace(temporary, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise
    if durable:
        sync_folder(os.path.dirname(path))


def remove_files(folder: str, but: Collection[str] = ()) -> None:
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            if path not in but:
                with suppress(FileNotFoundError):
                    os.unlink(path)


def sync_folder(folder: str) -> None:
    with suppress(OSError):  # not every file system can
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_lock(project: Project, waiting: Callable[[], object] | None = None) -> AbstractContextManager[None]:
    """One writer for each user, since two projects can share a store. A thread that holds it may take it again.

    While another memtend process holds it, `waiting` is called again and again. It may raise to give up.
    """
    return locked(project.state_folder, "lock", waiting)


@contextmanager
def locked(folder: str, name: str, waiting: Callable[[], object] | None = None) -> Iterator[None]:
    path = os.path.join(folder, name)
    holder = (path, threading.get_ident())
    if holder in _holders:
        yield
        return
    try:
        make_private_folder(folder)
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        raise Refusal(f"Nothing was written: the history in {folder} cannot be kept ({error.strerror})") from None
    try:
        while waiting and not try_lock(descriptor):
            waiting()
            time.sleep(_POLL_SECONDS)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        _holders.add(holder)
        yield
    finally:
        _holders.discard(holder)
        os.close(descriptor)


def try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def dismissals_path(project: Project) -> str:
    return os.path.join(project_state(project), "dismissals.jsonl")


def proposals_path(project: Project) -> str:
    return os.path.join(project_state(project), "proposals.json")


Parsed = TypeVar("Parsed")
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
            return parse(read_file(self.path, ANY_SIZE)[0])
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
