"""Changing one file so that a crash or a rival writer loses nothing."""

import errno
import fcntl
import os
import signal
import stat
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from memtend_engine.disk.reader import read_all, read_file
from memtend_engine.disk.state.files import try_lock
from memtend_engine.errors import Refusal, StalePlan
from memtend_engine.model import Change
from memtend_engine.text.encoding import merge_bytes

LOCK_WAIT_SECONDS = 10.0
_WRITER_WAIT_SECONDS = 0.5
_POLL_SECONDS = 0.005
_ANY_SIZE = 1 << 30


def current_bytes(path: str) -> bytes | None:
    if not os.path.lexists(path):
        return None
    raw, _, error = read_file(path, _ANY_SIZE)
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


def stage(change: Change, temporary: str) -> None:
    """Write the new bytes beside the file, with its mode, owner and time."""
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
            _copy_owner(model, status, descriptor)
        if mode is not None:
            os.fchmod(descriptor, mode)
        if change.mtime is not None:
            os.utime(descriptor, (change.mtime, change.mtime))
        os.fsync(descriptor)


def _copy_owner(model: str, status: os.stat_result, descriptor: int) -> None:
    with suppress(OSError):
        os.fchown(descriptor, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
    with suppress(OSError, AttributeError):  # access lists are extended attributes
        for name in os.listxattr(model):
            os.setxattr(descriptor, name, os.getxattr(model, name))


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
        with _harness_lock(target):
            _replace(change, temporary, target)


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


def _replace(change: Change, temporary: str, target: str) -> None:
    before, after = change.before or b"", change.after
    try:
        descriptor = os.open(target, os.O_RDONLY | os.O_NONBLOCK)
    except FileNotFoundError:
        raise stale(change) from None
    try:
        status = os.fstat(descriptor)
        if read_all(descriptor, status.st_size) != before or os.stat(target).st_ino != status.st_ino:
            raise stale(change)
        if after is None:
            os.unlink(target)
        elif status.st_nlink > 1:
            # A roll-back takes a staged file that is still there to mean that nothing was written.
            os.unlink(temporary)
            _overwrite(target, after, change.mtime)
            return
        else:
            os.replace(temporary, target)
        # Agents ignore our lock. One that wrote since the comparison wrote to the file we still hold.
        _wait_until(lambda: not _is_open_for_writing(descriptor), _WRITER_WAIT_SECONDS)
        late = read_all(descriptor, len(before))
    finally:
        os.close(descriptor)
    if late != before:
        _keep_late_write(target, before, after, late, stat.S_IMODE(status.st_mode))


def _wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def _is_open_for_writing(descriptor: int) -> bool:
    """Linux refuses a read lease while anyone has the file open to write. Elsewhere we cannot tell."""
    if sys.platform == "linux":
        try:
            # A broken lease sends SIGIO, which kills; SIGURG is ignored.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        except OSError as error:
            return error.errno == errno.EAGAIN
    return False


def _overwrite(target: str, raw: bytes, mtime: float | None) -> None:
    """Replacing a file would part it from its hard links."""
    with open(target, "r+b") as file:
        file.write(raw)
        file.truncate()
        file.flush()
        if mtime is not None:
            with suppress(PermissionError):
                os.utime(file.fileno(), (mtime, mtime))
        os.fsync(file.fileno())


def is_torn(change: Change, now: bytes | None) -> bool:
    """Whether `now` is what an overwrite that was cut short leaves: new bytes, then old ones."""
    if change.link or now is None or change.before is None or change.after is None or os.stat(change.path).st_nlink < 2:
        return False
    written = len(os.path.commonprefix([now, change.after]))  # noqa: RUF071 - bytes, not paths
    return now[written:] == change.before[written:]


def _keep_late_write(target: str, before: bytes, after: bytes | None, late: bytes, mode: int) -> None:
    if after is not None and late.startswith(before):
        with open(target, "ab") as file:
            file.write(late[len(before) :])
        return
    merged = None if after is None else merge_bytes(before, after, late)
    if merged is not None and current_bytes(target) == after:
        _overwrite(target, merged, None)
        return
    # It cannot be merged, so both versions stay.
    stem, extension = os.path.splitext(target)
    beside = f"{stem}.conflict-{os.urandom(2).hex()}{extension}"
    stage(Change(beside, None, late, mode=mode), beside)


@contextmanager
def _harness_lock(target: str) -> Iterator[None]:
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
