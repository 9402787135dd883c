"""What the system offers against other programs that write the same file, and take no lock of ours."""

import ctypes
import errno
import fcntl
import os
import signal
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from glob import iglob
from pathlib import Path

from memtend_engine.disk.state.files import try_lock
from memtend_engine.errors import Refusal

LOCK_WAIT_SECONDS = 10.0
WRITER_WAIT_SECONDS = 0.5
_POLL_SECONDS = 0.005
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def exchange(one: str, other: str) -> bool:
    """Give two files each other's name in one step. False, with nothing done, where the system cannot."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None)
    return bool(rename and rename(_AT_FDCWD, os.fsencode(one), _AT_FDCWD, os.fsencode(other), _RENAME_EXCHANGE) == 0)


def _wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def _is_lease_refused(descriptor: int, kind: int) -> bool:
    """Linux refuses a read lease while the file is open for writing, and a write lease while it is open at all."""
    if sys.platform == "linux":
        try:
            # A broken lease sends SIGIO, which kills; SIGURG is ignored.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, kind)
        except OSError as error:
            return error.errno == errno.EAGAIN
    return False


def keep_others_out(descriptor: int) -> None:
    """Until `descriptor` is closed, a program that opens the file waits."""
    _wait_until(lambda: not _is_lease_refused(descriptor, fcntl.F_WRLCK), WRITER_WAIT_SECONDS)


def may_have_writer(descriptor: int) -> bool:
    if _is_lease_refused(descriptor, fcntl.F_RDLCK):
        return True
    _is_lease_refused(descriptor, fcntl.F_UNLCK)
    return False


def lasting_writer(descriptor: int) -> str | None:
    """Wait for others to finish writing the file, and name a program that does not.

    A network file system refuses leases of its own accord, so only a program that can be found counts.
    """
    if _wait_until(lambda: not may_have_writer(descriptor), WRITER_WAIT_SECONDS):
        return None
    file = os.fstat(descriptor)
    for opened in map(Path, iglob("/proc/[0-9]*/fd/*")):
        with suppress(OSError):
            if opened.lstat().st_mode & stat.S_IWUSR and os.path.samestat(opened.stat(), file):
                process = opened.parents[1]
                return f"{(process / 'comm').read_text(errors='replace').strip()} (process {process.name})"
    return None


@contextmanager
def harness_lock(target: str) -> Iterator[None]:
    """Hermes locks `NAME.lock` while it rewrites a file, so we wait for it as its own writers do."""
    try:
        descriptor = os.open(f"{target}.lock", os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        yield
        return
    try:
        if not _wait_until(lambda: try_lock(descriptor), LOCK_WAIT_SECONDS):
            raise Refusal(f"{target} is locked by another program; try again when it has finished")
        yield
    finally:
        os.close(descriptor)
