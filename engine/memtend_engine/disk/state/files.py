"""Our own files under the user's state and cache folders, private to the user, and the lock on writing."""

import fcntl
import os
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress

from memtend_engine.errors import Refusal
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


@contextmanager
def write_lock(project: Project, waiting: Callable[[], object] | None = None) -> Iterator[None]:
    """One writer for each user, since two projects can share a store. A thread that holds it may take it again.

    While another memtend process holds it, `waiting` is called again and again. It may raise to give up.
    """
    with locked(project.state_folder, "lock", waiting):
        yield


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
