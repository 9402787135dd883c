"""The one place that starts git. Nothing that a repository configures is executed, and nothing is fetched."""

import fcntl
import os
import time
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from typing import IO, NamedTuple

from memtend_engine.disk.programs import search_path
from memtend_engine.model import Project

LARGEST_DIFFED = 1_536_000  # bytes; larger files are generated, and not worth a diff
_SECONDS = 120
_PIPE_BYTES = 1 << 20
_OVERRIDES = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "core.quotePath=false",
    f"core.bigFileThreshold={LARGEST_DIFFED}",
    "log.showSignature=false",
    "log.showRoot=true",
    "log.follow=false",
    "log.mailmap=false",
    "diff.renameLimit=2000",
)
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "none",  # a partial clone would otherwise run its remote's helper
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_KEPT = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")
LOG = ("log", "--date-order", "--no-ext-diff", "--no-textconv", "--no-color", "--no-notes", "--encoding=UTF-8")
DIFF = ("diff-tree", "--stdin", "--always", "-r", "--no-ext-diff", "--no-textconv", "--no-color", "--no-abbrev")


class GitFailed(Exception):
    """The message completes "Git could not be asked: "."""


class HistoryIsSlow(Exception):
    """A search outlasted `history_within`. It is no `GitFailed`, so that nobody caches half an answer."""


_patience: ContextVar[float | None] = ContextVar("patience", default=None)


@contextmanager
def history_within(seconds: float) -> Iterator[None]:
    """Inside, all searches of the history together may take this long."""
    token = _patience.set(seconds)
    try:
        yield
    finally:
        _patience.reset(token)


@contextmanager
def searching(usual_seconds: float) -> Iterator[float]:
    """Gives the time that one search may take."""
    if (left := _patience.get()) is None:
        yield usual_seconds
        return
    began = time.monotonic()
    try:
        yield max(left, 0)
    except GitFailed:
        if time.monotonic() - began >= left:
            raise HistoryIsSlow from None
        raise
    finally:
        _patience.set(left - (time.monotonic() - began))


class Head(NamedTuple):
    """`commit` is empty before the first one. `depth` changes when a shallow clone is deepened."""

    commit: str
    folder: str
    is_shallow: bool
    depth: str


def _trusted_folders(environment: Mapping[str, str]) -> dict[str, str]:
    """Of the settings given through GIT_CONFIG_COUNT, only `safe.directory` passes: others can name a program."""
    count = environment.get("GIT_CONFIG_COUNT", "")
    numbers = range(min(int(count), len(environment))) if count.isdecimal() and len(count) < 10 else ()
    given = [(environment.get(f"GIT_CONFIG_KEY_{n}", ""), environment.get(f"GIT_CONFIG_VALUE_{n}")) for n in numbers]
    folders = [value for key, value in given if key.lower() == "safe.directory" and value is not None]
    passed = {"GIT_CONFIG_COUNT": str(len(folders))}
    for n, folder in enumerate(folders):
        passed |= {f"GIT_CONFIG_KEY_{n}": "safe.directory", f"GIT_CONFIG_VALUE_{n}": folder}
    return passed


class Git:
    def __init__(self, project: Project) -> None:
        self.root = project.root
        own = {k: v for k, v in project.environment.items() if not k.startswith("GIT_") or k in _KEPT}
        own["PATH"] = search_path(project, "git")
        trusted = _trusted_folders(project.environment)
        self._environment = {**own, **trusted, **_ENVIRONMENT, "GIT_WORK_TREE": project.root}

    def _command(self, arguments: tuple[str, ...]) -> list[str]:
        return ["git", "-C", self.root, "--no-pager", *(a for o in _OVERRIDES for a in ("-c", o)), *arguments]

    def ask(self, *arguments: str, data: bytes = b"", allow: int = 0) -> bytes:
        """Text from a document may go in `data`, never in `arguments`."""
        with searching(_SECONDS) if arguments[0] in (LOG[0], DIFF[0]) else nullcontext(_SECONDS) as seconds:
            return self._ask(arguments, data, allow, seconds)

    def _ask(self, arguments: tuple[str, ...], data: bytes, allow: int, seconds: float) -> bytes:
        import subprocess

        try:
            done = subprocess.run(
                self._command(arguments), input=data, env=self._environment, capture_output=True, timeout=seconds
            )
        except subprocess.TimeoutExpired:
            raise GitFailed(f"it took over {_SECONDS} seconds") from None
        except OSError as error:
            raise GitFailed("it is not installed" if isinstance(error, FileNotFoundError) else str(error)) from None
        if done.returncode not in (0, allow):
            complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise GitFailed(complaint.removeprefix("fatal: ") or f"it exited with {done.returncode}")
        return done.stdout

    @contextmanager
    def _stream(self, arguments: tuple[str, ...], seconds: float, data: bytes) -> Iterator[IO[bytes]]:
        """For output too long to hold. Raises on leaving if git failed or ran out of time."""
        import subprocess
        import tempfile
        import threading

        quiet = subprocess.DEVNULL
        try:
            with tempfile.TemporaryFile() as given:  # a pipe could fill while nobody reads the output
                given.write(data)
                given.seek(0)
                process = subprocess.Popen(
                    self._command(arguments), env=self._environment, stdin=given, stdout=subprocess.PIPE, stderr=quiet
                )
        except OSError as error:
            raise GitFailed(str(error)) from None
        timer = threading.Timer(seconds, process.kill)
        timer.daemon = True
        timer.start()
        with process:
            assert process.stdout
            with suppress(AttributeError, OSError):  # a wide pipe saves a switch of process for every 64 KB
                fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
            try:
                yield process.stdout
                process.stdout.close()
                process.wait()
            finally:
                timer.cancel()
                process.kill()
        if process.returncode:
            raise GitFailed("it stopped early")

    def head(self) -> Head:
        asked = ("--absolute-git-dir", "--git-path", "shallow", "--verify", "--quiet", "HEAD")
        folder, shallow, commit, *_ = [*os.fsdecode(self.ask("rev-parse", *asked, allow=1)).split("\n"), "", ""]
        depth = ""
        with suppress(OSError):
            depth = str(os.stat(os.path.join(self.root, shallow)).st_mtime_ns)
        return Head(commit, folder, bool(depth), depth)

    def files(self) -> list[str]:
        """Tracked files, and untracked ones that are not ignored."""
        return names(self.ask("ls-files", "-z", "--cached", "--others", "--exclude-standard"))

    def ignored(self, paths: list[str]) -> set[str]:
        return set(self.ignore_rules(paths))

    def ignore_rules(self, paths: list[str]) -> dict[str, tuple[str, str]]:
        """For each ignored path, the file and the pattern that make it so."""
        data = b"".join(b"./" + os.fsencode(path) + b"\0" for path in paths)
        found = names(self.ask("check-ignore", "--no-index", "-vz", "--stdin", data=data, allow=1)) if paths else []
        rules = zip(found[::4], found[2::4], found[3::4], strict=True)
        return {path.removeprefix("./"): (file, pattern) for file, pattern, path in rules if pattern[:1] != "!"}

    def sizes(self, ids: Iterable[str]) -> dict[str, int]:
        """The size of each of `ids` that this clone holds."""
        if not (wanted := {id for id in ids if id.strip("0")}):
            return {}
        asked = ("cat-file", "--batch-check=%(objectname) %(objectsize)", "--buffer")
        try:
            output = self.ask(*asked, data=id_lines(wanted))
        except GitFailed:  # a partial clone tries to fetch, and is refused
            held = self.ask("cat-file", "--batch-check=%(objectname)", "--batch-all-objects", "--unordered")
            output = self.ask(*asked, data=id_lines(wanted.intersection(held.decode().split())))
        return {id: int(size) for id, size in map(str.split, output.decode().splitlines()) if size.isdecimal()}

    def missing(self, ids: Collection[str]) -> set[str]:
        """Those of `ids` that this clone does not hold."""
        return set(ids).difference(self.sizes(ids))

    def blobs(self, ids: Collection[str], seconds: float = _SECONDS) -> Iterator[tuple[str, bytes]]:
        """Those of `ids` that this clone holds, in the order given."""
        left = deque(ids)
        try:
            yield from self._contents(left, seconds)
        except GitFailed:
            if not (missing := self.missing(left)):
                raise
            yield from self._contents(deque(id for id in left if id not in missing), seconds)

    def _contents(self, left: deque[str], seconds: float) -> Iterator[tuple[str, bytes]]:
        """Takes each id off `left` once git has answered for it."""
        if not left:
            return
        with self._stream(("cat-file", "--batch=%(objectsize)", "--buffer"), seconds, id_lines(left)) as output:
            for size in map(bytes.strip, output):
                if not size.isdigit():
                    left.popleft()
                    continue
                raw = output.read(int(size))
                if output.read(1):  # else git was cut short
                    yield left.popleft(), raw


def id_lines(ids: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{id}\n" for id in ids))


def names(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]
