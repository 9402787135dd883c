"""What became of a path that a document names."""

import os
import re
from collections import Counter
from collections.abc import Iterable

from memtend_engine.disk.git.log import Log
from memtend_engine.memo import lazy
from memtend_engine.model.repository import PathFact, Presence

_MOST_WALKED = 50_000
_OWN_NAME = re.compile(r"[^\W_][_-][^\W_]|[a-z][A-Z]")
_TOOL_FILE = re.compile(r"(?i)lock|^docker-compose|config\.|^(?:requirements|pre-commit)-|^\.")


class _Names:
    """Files and their folders, found by how their paths end."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = set(files)
        self.folders: set[str] = set()
        for folder in {path.rpartition("/")[0] for path in self.files}:
            while folder and folder not in self.folders:
                self.folders.add(folder)
                folder = folder.rpartition("/")[0]

    @lazy
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in (*self.files, *self.folders):
            found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    def ending(self, tail: str) -> list[str]:
        return sorted(path for path in self._by_name.get(tail.rpartition("/")[2], ()) if path.endswith(f"/{tail}"))


def walked(root: str) -> list[str]:
    """The files of a project that git cannot list."""
    found: list[str] = []
    for visited, (folder, folders, files) in enumerate(os.walk(root)):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        found += (f"{folder}/{name}"[len(root) :].lstrip("/") for name in files)
        if len(found) + visited > _MOST_WALKED:
            break
    return found


class PathFates:
    """`log` is None without git. Paths are relative to `root`."""

    def __init__(self, root: str, files: list[str], log: Log | None) -> None:
        self._root, self._files, self._log = root, files, log

    @lazy
    def _now(self) -> _Names:
        return _Names(self._files)

    @lazy
    def _committed(self) -> _Names:
        return _Names(self._log.touched if self._log else ())

    @lazy
    def _former(self) -> _Names:
        return _Names(self._log.removed if self._log else ())

    def exists(self, path: str) -> bool:
        return os.path.exists(f"{self._root}/{path}")

    def present(self, path: str) -> PathFact:
        log = self._log
        if log is None:
            return PathFact(Presence.PRESENT, path)
        if path in log.touched:
            return PathFact(Presence.COMMITTED, path, changes=tuple(log.commits[n][1] for n in log.touched[path]))
        if path in self._committed.folders:
            return PathFact(Presence.COMMITTED, path)
        # Behind a submodule or a symlink, this repository's log says nothing.
        parents = (path[:n] for n, character in enumerate(path) if character == "/")
        return PathFact(Presence.PRESENT if any(p in log.touched for p in parents) else Presence.UNCOMMITTED, path)

    def fact(self, written: str) -> PathFact:
        path = os.path.normpath(written.removeprefix(f"{self._root}/").replace("\\", "/"))
        if path.startswith(("/", "..", "~")) or "\0" in path:
            return PathFact(Presence.UNKNOWN)
        if self.exists(path):
            return self.present(path)
        deeper = next(filter(self.exists, self._now.ending(path)), None)
        former = self._former
        # `docs/a.md` is gone even if it now lies at `site/docs/a.md`, but a bare name holds wherever it is.
        was_here = path in former.files and ("/" in written or not deeper)
        if deeper and not (was_here and self._log and self._log.followed(path)[1] == deeper):
            return self.present(deeper)
        once = [path] if was_here or path in former.folders else former.ending(path)
        if len(once) == 1 and self._is_specific(written, path, once[0]):
            return self._gone(once[0])
        folder = path.rpartition("/")[0]
        in_folder = bool(folder) and os.path.isdir(f"{self._root}/{folder}")
        return PathFact(Presence.MISSING if in_folder else Presence.UNKNOWN, path)

    def _is_specific(self, written: str, path: str, former: str) -> bool:
        """A bare `index.ts`, `yarn.lock` or `lib/` may well mean some other project's, or any at all."""
        if "/" in path:
            return True
        if "/" in written:
            return path == former
        return bool(_OWN_NAME.search(path)) and not _TOOL_FILE.search(path)

    def _gone(self, path: str) -> PathFact:
        log = self._log
        assert log
        if path in log.removed:
            number, target = log.followed(path)
        else:
            number, target = self._folder_fate(log, path)
        if target and not self.exists(target):
            return PathFact(Presence.UNKNOWN, path)
        return PathFact(Presence.GONE, path, log.commit(number), target)

    def _folder_fate(self, log: Log, folder: str) -> tuple[int, str | None]:
        """A folder moved if most of the files that left it last have ended up in one place."""
        inside = [path for path in log.removed if path.startswith(f"{folder}/")]
        last = max(log.removed[path][0] for path in inside)
        leavers = [path for path in inside if log.removed[path][0] == last]
        targets: Counter[str] = Counter()
        for path in leavers:
            tail, first, final = path[len(folder) :], log.removed[path][1], log.followed(path)[1]
            targets.update(dict.fromkeys((t.removesuffix(tail) for t in (first, final) if t and t.endswith(tail)), 1))
        return last, next((t for t, count in targets.items() if count * 2 > len(leavers) and self.exists(t)), None)
