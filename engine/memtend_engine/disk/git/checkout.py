"""What several gatherers ask of git and the working tree. Only files that have changed are read again."""

import os
import re
import stat
import time
from collections.abc import Collection, Iterable
from typing import Any

from memtend_engine.code.definitions import NameSearch, largest_size
from memtend_engine.disk.cache import load_cached, save_cached
from memtend_engine.disk.git.history import History
from memtend_engine.disk.git.log import Log, read_log
from memtend_engine.disk.git.run import Git, Head
from memtend_engine.disk.reader import read_file
from memtend_engine.disk.state.files import project_cache
from memtend_engine.memo import lazy, remembered
from memtend_engine.model import Project, Snapshot, is_within
from memtend_engine.text.words import digest


class Checkout:
    """Each answer is fetched when it is first needed, and may raise `GitFailed`."""

    def __init__(self, project: Project) -> None:
        self.git, self.root, self.cache = Git(project), project.root, project_cache(project)

    @lazy
    def head(self) -> Head:
        """Its `depth`, which the caches are kept under, also changes with what no option makes git overlook.

        Grafts give commits other parents, and attributes decide whether line endings count when a move is looked for.
        """
        head = self.git.head()
        common = os.path.join(head.folder, os.fsdecode(read_file(f"{head.folder}/commondir")[0]).strip())
        files = (f"{common}/info/grafts", f"{common}/info/attributes", f"{self.root}/.gitattributes")
        return head._replace(depth=digest(head.depth, *(read_file(path)[0].hex() for path in files)))

    @lazy
    def history(self) -> History:
        return History(self.git, self.head, self.cache)

    @lazy
    def log(self) -> Log:
        return read_log(self.history) if self.head.commit else Log()

    @lazy
    def files(self) -> list[str]:
        return self.git.files()

    @lazy
    def submodules(self) -> list[str]:
        listed = os.fsdecode(read_file(f"{self.root}/.gitmodules")[0])
        return re.findall(r'(?m)^\s*path\s*=\s*"?([^"\r\n]*[^"\s])', listed)

    @lazy
    def left_out(self) -> list[str]:
        """The tracked files that a sparse checkout does not have."""
        if not os.path.exists(f"{self.head.folder}/info/sparse-checkout"):
            return []
        return [path for path in self.files if not os.path.lexists(f"{self.root}/{path}")]

    def lacks(self, path: str) -> bool:
        """Whether a missing path lies in an absent submodule or outside a sparse checkout, and so may well exist."""
        absent = (folder for folder in self.submodules if not os.path.exists(f"{self.root}/{folder}/.git"))
        return any(is_within(path, folder) for folder in absent) or any(is_within(p, path) for p in self.left_out)


@remembered
def checkout_of(snapshot: Snapshot) -> Checkout:
    return Checkout(snapshot.project)


MOST_HOLDERS = 25
_CACHE, _FORMAT = "code-names", "3"
_MOST_KEPT = 4 * MOST_HOLDERS  # so that editing a few holders of a common name does not start the search again
_CLOCK_SLACK = 2_000_000_000


def read_code(root: str, path: str) -> bytes:
    raw = read_file(f"{root}/{path}", largest_size(path))[0]
    return b"" if b"\0" in raw[:4096] else raw


def holders(root: str, files: Iterable[str], names: Collection[str], cache: str) -> dict[str, list[str]]:
    """For each name, the files that hold it. A list of MOST_HOLDERS means that many or more."""
    settled = time.time_ns() - _CLOCK_SLACK
    stamps = {path: stamp for path in files if (stamp := _changed_at(root, path))}
    stored: list[Any] = load_cached(cache, _CACHE, _FORMAT) or [{}, {}, []]
    searched, known, cut_short = stored
    changed = {path for path, stamp in stamps.items() if searched.get(path) != stamp}
    kept = {name: [p for p in known[name] if p in stamps and p not in changed] for name in known.keys() & names}
    # A list that left holders out is of use only while it still has enough of them.
    kept = {name: held for name, held in kept.items() if len(held) >= MOST_HOLDERS or name not in cut_short}
    new: dict[str, list[str]] = {name: [] for name in names if name not in kept}
    found = {**kept, **new}
    _search(root, sorted(changed), found)
    _search(root, sorted(stamps.keys() - changed), new)
    if changed or new:
        cut_short = [n for n, held in found.items() if len(held) >= _MOST_KEPT or (n in kept and n in cut_short)]
        # A file written just now may change again within the same tick of the clock.
        trusted = {path: stamp for path, stamp in stamps.items() if stamp < settled}
        save_cached(cache, _CACHE, _FORMAT, [trusted, found, cut_short])
    return {name: sorted(held)[:MOST_HOLDERS] for name, held in found.items()}


def _changed_at(root: str, path: str) -> int:
    """0 for bulky data, and for what is not a regular file: a symlink may lead out of the project."""
    try:
        status = os.lstat(f"{root}/{path}")
    except OSError:
        return 0
    return status.st_ctime_ns if stat.S_ISREG(status.st_mode) and status.st_size <= largest_size(path) else 0


def _search(root: str, paths: Iterable[str], found: dict[str, list[str]]) -> None:
    wanted = {name for name, held in found.items() if len(held) < _MOST_KEPT}
    search = NameSearch(wanted)
    for path in paths if wanted else ():
        for name in search.held_by(read_code(root, path)):
            if len(found[name]) < _MOST_KEPT:
                found[name].append(path)
