"""Which files of the working tree hold which names. Only files that have changed are read again."""

import os
import stat
import time
from collections.abc import Collection, Iterable

from memtend_engine.disk.reader import read_file
from memtend_engine.disk.state.files import load_cached, save_cached
from memtend_engine.features.staleness.definitions import words_in

MOST_HOLDERS = 25
_CACHE, _FORMAT = "code-names", 1
_LARGEST = 4_000_000
_CLOCK_SLACK = 2_000_000_000


def read_code(root: str, path: str) -> bytes:
    raw = read_file(f"{root}/{path}", _LARGEST)[0]
    return b"" if b"\0" in raw[:4096] else raw


def holders(root: str, files: Iterable[str], names: Collection[str], commit: str, cache: str) -> dict[str, list[str]]:
    """For each name, up to MOST_HOLDERS files."""
    started = time.time_ns()
    stamps = {path: stamp for path in files if (stamp := _changed_at(f"{root}/{path}"))}
    key = f"{_FORMAT} {commit}"
    since, known = load_cached(cache, _CACHE, key) or (0, {})
    changed = {path for path, stamp in stamps.items() if stamp > since - _CLOCK_SLACK}
    kept: dict[str, list[str]] = {}
    for name in known.keys() & names:
        still = [path for path in known[name] if path in stamps and path not in changed]
        # A full list may have left holders out, so it cannot be trusted once it shrinks.
        if len(still) == len(known[name]) or len(known[name]) < MOST_HOLDERS:
            kept[name] = still
    new: dict[str, list[str]] = {name: [] for name in names if name not in kept}
    _search(root, sorted(changed), kept)
    _search(root, stamps, new)
    found = {**kept, **new}
    if changed or new:
        save_cached(cache, _CACHE, key, [started, found])
    return found


def _changed_at(path: str) -> int:
    """0 for what is not a regular file: a symlink may lead out of the project."""
    try:
        status = os.lstat(path)
    except OSError:
        return 0
    return status.st_ctime_ns if stat.S_ISREG(status.st_mode) else 0


def _search(root: str, paths: Iterable[str], found: dict[str, list[str]]) -> None:
    words = frozenset(name.encode() for name in found if name[0] != "-")
    flags = frozenset(name.encode() for name in found if name[0] == "-")
    for path in paths if found else ():
        for word in words_in(read_code(root, path), words, flags):
            if len(held := found[word.decode()]) < MOST_HOLDERS:
                held.append(path)
