"""What the hook has told each agent session, so that it says a thing once."""

import fcntl
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from memtend_engine.disk.state.files import StateFile, make_private_folder
from memtend_engine.errors import Refusal
from memtend_engine.model import Project
from memtend_engine.text.words import digest

FORMAT_VERSION = 1
_KEPT_SECONDS = 30 * 86_400


@dataclass
class HookSession:
    turn_began: float = 0
    """Files that changed after this are checked when the turn ends."""
    told: list[str] = field(default_factory=list)
    held: str = ""
    """Words that could not reach the model at the end of the last turn."""
    unproven: list[str] = field(default_factory=list)
    """Memories that were read while git's history was still being searched."""


def session_file(project: Project, name: str) -> StateFile:
    return StateFile(f"{project.state_folder}/hook-sessions/{digest(name, size=12)}.json", FORMAT_VERSION)


def _parsed(stored: dict[str, Any]) -> HookSession:
    return HookSession(float(stored["turn_began"]), list(stored["told"]), str(stored["held"]), list(stored["unproven"]))


def session_files(project: Project) -> list[StateFile]:
    """Those of every project."""
    with suppress(OSError), os.scandir(f"{project.state_folder}/hook-sessions") as entries:
        return [StateFile(entry.path, FORMAT_VERSION) for entry in entries if entry.name.endswith(".json")]
    return []


def read_session(file: StateFile) -> HookSession:
    with suppress(Refusal):  # at worst, something is said twice
        return file.load(_parsed) or HookSession()
    return HookSession()


def set_held(file: StateFile, text: str) -> None:
    with updating_session(file) as session:
        session.held = text


@contextmanager
def updating_session(file: StateFile) -> Iterator[HookSession]:
    """Under a lock of its own, since a harness runs the hooks of parallel tool calls at once.

    A session that cannot be saved is still served.
    """
    folder = os.path.dirname(file.path)
    with ExitStack() as lock:
        with suppress(OSError):  # not every file system can lock a folder
            make_private_folder(folder)
            descriptor = os.open(folder, os.O_RDONLY)
            lock.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        if not os.path.exists(file.path):
            _forget_old(folder)
        session = read_session(file)
        yield session
        with suppress(Refusal):
            file.save(asdict(session), durable=False)


def _forget_old(folder: str) -> None:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                os.unlink(entry.path)


def now() -> float:
    """A little early, because the clock that stamps files lags behind this one."""
    return time.time() - 0.01


def changed_since(paths: Iterable[str], moment: float) -> list[str]:
    """A file that has gone counts if its folder changed. `mv` and `cp -p` keep the modification time, but not ctime."""
    changed = []
    for path in paths:
        with suppress(OSError):
            if os.stat(path if os.path.exists(path) else os.path.dirname(path)).st_ctime >= moment:
                changed.append(path)
    return changed
