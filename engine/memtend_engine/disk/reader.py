"""Reading files, and remembering what was looked at so that a later change is noticed."""

import os
import stat
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from memtend_engine.model import Document, Role, Store

MAX_FILE_BYTES = 5_000_000
ANY_SIZE = 1 << 30
MAX_DEPTH = 12

Signature = tuple[int, int, int, int] | None


class FolderEntry(NamedTuple):
    name: str
    is_folder: bool
    is_link: bool


def signature(path: str) -> Signature:
    try:
        return _signature(os.stat(path))
    except (OSError, ValueError):
        return None


def _signature(status: os.stat_result) -> Signature:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


class DiskReader:
    """One scan's view of the disk. A file that has not changed since `earlier` is not read again."""

    def __init__(self, earlier: "DiskReader | None" = None) -> None:
        self.witnesses: dict[str, Signature] = {}
        self._documents: dict[str, tuple[Signature, Document]] = {}
        self._earlier = earlier._documents if earlier else {}
        self._listings: dict[str, list[FolderEntry]] = {}
        self._real_folders: dict[str, str] = {}

    def has_changed(self) -> bool:
        return any(signature(path) != seen for path, seen in list(self.witnesses.items()))

    def forget(self, path: str) -> None:
        """Two writes within one tick of the clock can leave the same signature."""
        self._documents.pop(path, None)

    def watch(self, path: str) -> bool:
        """Rescan when `path` changes, appears or goes. Returns whether it exists."""
        return self.witnesses.setdefault(path, signature(path)) is not None

    def entries(self, folder: str, *, watch: bool = True) -> list[FolderEntry]:
        """Sorted by name; empty for what is not a readable folder."""
        if watch:
            self.watch(folder)
        if folder not in self._listings:
            try:
                with os.scandir(folder) as listing:
                    self._listings[folder] = sorted(FolderEntry(e.name, _is_folder(e), e.is_symlink()) for e in listing)
            except (OSError, ValueError):
                self._listings[folder] = []
        return self._listings[folder]

    def walk(self, folder: str) -> Iterator[tuple[str, FolderEntry]]:
        """Every file below `folder`, but for hidden folders, and with no folder entered twice."""
        seen = {self.real_folder(folder)}
        waiting = [(folder, 0)]
        for current, depth in waiting:
            for entry in self.entries(current):
                path = f"{current}/{entry.name}"
                if not entry.is_folder:
                    yield path, entry
                elif depth < MAX_DEPTH and entry.name[0] != "." and entry.name != "node_modules":
                    real = self.real_folder(path)
                    if real not in seen and not f"{self.real_folder(folder)}/".startswith(f"{real.rstrip('/')}/"):
                        seen.add(real)
                        waiting.append((path, depth + 1))

    def glob(self, folder: str, pattern: str) -> list[str]:
        """`*` matches within a name, and `**/` before the last part any number of folders."""
        first, _, rest = pattern.partition("/")
        if first == "**":
            return [path for path, entry in self.walk(folder) if fnmatchcase(entry.name, rest)]
        is_wild = "*" in first or "[" in first
        matches = [e for e in self.entries(folder) if e.name == first or (is_wild and fnmatchcase(e.name, first))]
        if not rest:
            return [os.path.join(folder, entry.name) for entry in matches]
        return [p for e in matches if e.is_folder for p in self.glob(os.path.join(folder, e.name), rest)]

    def real_folder(self, folder: str) -> str:
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        return self._real_folders[folder]

    def small_file(self, path: str) -> bytes | None:
        """A settings or state file; None if it is missing or cannot be read."""
        self.watch(path)
        raw, _, error = read_file(path)
        return None if error else raw

    def document(self, path: str, role: Role, store: Store, is_link: bool | None = None) -> Document:
        link = None
        if os.path.islink(path) if is_link is None else is_link:
            link, real = os.readlink(path), os.path.realpath(path)
        else:
            folder, _, name = path.rpartition("/")
            real = f"{self.real_folder(folder or '/').rstrip('/')}/{name}"
        seen, known = self._earlier.get(path, (None, None))
        if known and seen and (known.role, known.store, known.real) == (role, store, real) and signature(path) == seen:
            document = known
        else:
            raw, status, error = read_file(path)
            seen = _signature(status) if status else signature(path)
            mtime, size = (status.st_mtime, status.st_size) if status else (0.0, 0)
            document = Document(path, raw, role, store, real, mtime, size, link, error)
        self.witnesses[path] = seen
        self._documents[path] = seen, document
        return document


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def read_file(path: str, limit: int = MAX_FILE_BYTES) -> tuple[bytes, os.stat_result | None, str | None]:
    """The bytes, the status from just before reading, and the reason if there are none."""
    try:
        # Without O_NONBLOCK, opening a named pipe waits for a writer.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    except OSError as error:
        dangling = isinstance(error, FileNotFoundError) and os.path.islink(path)
        return (
            b"",
            None,
            "it is a symlink to nothing" if dangling else (error.strerror or "it cannot be opened").lower(),
        )
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            return b"", status, "it is not a regular file"
        if status.st_size > limit:
            return b"", status, f"it is {status.st_size / 1e6:,.1f} MB, over the limit of {limit / 1e6:g} MB"
        return read_all(descriptor, status.st_size), status, None
    except OSError as error:
        return b"", None, (error.strerror or "it cannot be read").lower()
    finally:
        os.close(descriptor)


def read_all(descriptor: int, expected: int) -> bytes:
    raw = os.pread(descriptor, expected + 1, 0)
    while len(raw) != expected and (more := os.pread(descriptor, 1 << 20, len(raw))):
        raw += more
    return raw
