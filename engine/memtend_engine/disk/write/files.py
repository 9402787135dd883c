"""Changing one file so that a crash or a rival writer loses nothing."""

import errno
import fcntl
import os
import signal
import stat
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from glob import iglob
from pathlib import Path

from memtend_engine.disk.reader import ANY_SIZE, read_all, read_file
from memtend_engine.disk.state.files import try_lock
from memtend_engine.errors import Refusal, StalePlan
from memtend_engine.plans import Change
from memtend_engine.text.encoding import merge_bytes

LOCK_WAIT_SECONDS = 10.0
WRITER_WAIT_SECONDS = 0.5
_POLL_SECONDS = 0.005
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def exchange(one: str, other: str) -> bool:
    """Give two files each other's name in one step. False, with nothing done, where the system cannot."""
    import ctypes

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


Attributes = Mapping[str, str]
"""A file's extended attributes, which include its access lists. The values are in hexadecimal."""


def current_bytes(path: str) -> bytes | None:
    if not os.path.lexists(path):
        return None
    raw, _, error = read_file(path, ANY_SIZE)
    if error and not (os.path.islink(path) and not os.path.exists(path)):
        raise Refusal(f"{path} cannot be read: {error}")
    return raw


def found_at(changes: Sequence[Change]) -> dict[str, bytes | None]:
    """What is on disk now, to compare with each change's `before` or `after`."""
    spellings = Counter(change.path.casefold() for change in changes)
    return {change.path: _found(change, spellings[change.path.casefold()] > 1) for change in changes}


def _found(change: Change, is_respelled: bool) -> bytes | None:
    if change.repoints or (change.is_folder_link and os.path.islink(change.path)):
        return os.fsencode(os.readlink(change.path)) if os.path.islink(change.path) else None
    folder, name = os.path.split(change.path)
    # Where the file system ignores case, a file answers to its other spelling too.
    if is_respelled and os.path.lexists(change.path) and name not in os.listdir(folder):
        return None
    return current_bytes(change.path)


def target_of(change: Change) -> str:
    """The file whose bytes change. An edit goes through a symlink; creating and deleting do not."""
    if change.before is not None and change.after is not None and not change.repoints:
        return os.path.realpath(change.path)
    folder, name = os.path.split(change.path)
    return os.path.join(os.path.realpath(folder), name)


def stale(change: Change) -> StalePlan:
    what = "already exists" if change.before is None else "has changed since the plan was made"
    return StalePlan(change.path, f"{change.path} {what}")


def stage(change: Change, temporary: str, attributes: Attributes | None = None) -> None:
    """Write the new bytes beside the file, with its mode, owner and time. `attributes` are a deleted file's."""
    if change.after is None:
        return
    if change.link:
        os.symlink(change.link, temporary)
        return
    model = change.moved_from if change.before is None else change.path
    status = os.stat(model) if model and os.path.exists(model) else None
    mode = stat.S_IMODE(status.st_mode) if status else change.mode
    descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666 if mode is None else 0o600)
    with open(descriptor, "wb") as file:
        file.write(change.after)
        file.flush()
        if status and model:
            with suppress(OSError):
                os.fchown(descriptor, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
            attributes = attributes_of(model)
        for name, value in (attributes or {}).items():
            with suppress(OSError, AttributeError, ValueError):
                os.setxattr(descriptor, name, bytes.fromhex(value))
        if mode is not None:
            os.fchmod(descriptor, mode)
        if change.mtime is not None:
            os.utime(descriptor, (change.mtime, change.mtime))
        os.fsync(descriptor)


def attributes_of(path: str) -> Attributes:
    try:
        return {name: os.getxattr(path, name).hex() for name in os.listxattr(path)}
    except (OSError, AttributeError):
        return {}


def commit(change: Change, temporary: str) -> None:
    """Put a staged change in place, or raise StalePlan and leave the file as it is."""
    target = target_of(change)
    if change.before is None:
        _create(change, temporary, target)
    elif change.repoints:
        os.replace(temporary, target)
    elif change.after is None and os.path.islink(target):
        os.unlink(target)
    else:
        with harness_lock(target):
            try:
                _replace(change, temporary, target)
            except FileNotFoundError:
                raise stale(change) from None


def _create(change: Change, temporary: str, target: str) -> None:
    try:
        # Unlike a rename, a link fails where the name is taken.
        os.link(temporary, target, follow_symlinks=False)
    except FileExistsError:
        raise stale(change) from None
    except (OSError, NotImplementedError) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EIO):
            raise
        if os.path.lexists(target):
            raise stale(change) from None
        os.replace(temporary, target)
    else:
        os.unlink(temporary)


@contextmanager
def _opened(path: str) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _replace(change: Change, temporary: str, target: str) -> None:
    """The old file takes the name `temporary`, and keeps it until we know that it holds nothing new."""
    before = change.before or b""
    with _opened(target) as old:
        if writer := lasting_writer(old):
            raise Refusal(f"{target} is open for writing in {writer}; try again when it has finished")
        status = os.fstat(old)
        if read_all(old, status.st_size) != before or os.stat(target).st_ino != status.st_ino:
            raise stale(change)
        if change.after is None:
            os.replace(target, temporary)
        elif status.st_nlink <= 1 and not exchange(temporary, target):
            os.replace(temporary, target)
            lasting_writer(old)
            _keep_late_write(change, target, old)
            return
    if change.after is not None and status.st_nlink > 1:
        # Replacing would part it from its hard links. A roll-back takes a staged file to mean that nothing was written.
        os.unlink(temporary)
        if not _overwrite(target, before, change.after, change.mtime):
            raise stale(change)
        return
    with _opened(temporary) as displaced:
        if lasting_writer(displaced):
            keep_beside(temporary, target)
        else:
            _keep_late_write(change, target, displaced)
            os.unlink(temporary)


def _overwrite(target: str, expected: bytes, raw: bytes, mtime: float | None) -> bool:
    with open(target, "r+b") as file:
        keep_others_out(file.fileno())
        if read_all(file.fileno(), len(expected)) != expected:
            return False
        file.write(raw)
        file.truncate()
        file.flush()
        if mtime is not None:
            with suppress(PermissionError):
                os.utime(file.fileno(), (mtime, mtime))
        os.fsync(file.fileno())
    return True


def is_torn(change: Change, now: bytes | None) -> bool:
    """Whether `now` is what an overwrite that was cut short leaves: new bytes, then old ones."""
    if change.link or now is None or change.before is None or change.after is None or os.stat(change.path).st_nlink < 2:
        return False
    written = len(os.path.commonprefix([now, change.after]))  # noqa: RUF071 - bytes, not paths
    return now[written:] == change.before[written:]


def _keep_late_write(change: Change, target: str, displaced: int) -> None:
    """Agents ignore our lock. What one wrote since the comparison is in the file that we displaced."""
    before, after = change.before or b"", change.after
    late = read_all(displaced, len(before))
    if late == before:
        return
    if after is not None and late.startswith(before):
        with open(target, "ab") as file:
            file.write(late[len(before) :])
        return
    merged = None if after is None else merge_bytes(before, after, late)
    if after is None or merged is None or not _overwrite(target, after, merged, None):
        beside = _conflict_name(target)
        stage(Change(beside, None, late, mode=stat.S_IMODE(os.fstat(displaced).st_mode)), beside)


def keep_beside(displaced: str, target: str) -> None:
    os.replace(displaced, _conflict_name(target))


def _conflict_name(target: str) -> str:
    stem, extension = os.path.splitext(target)
    return f"{stem}.conflict-{os.urandom(2).hex()}{extension}"
