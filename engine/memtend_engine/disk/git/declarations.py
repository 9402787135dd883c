"""What the project's manifests declare now, and which commit took a task or a version away."""

import os
import re
from collections.abc import Collection, Iterator
from typing import Any

from memtend_engine.code.definitions import is_vendored
from memtend_engine.code.manifests import MANAGERS, PIN, PYTHON_MANAGERS, covers, declared, families_of
from memtend_engine.disk.cache import load_cached, save_cached
from memtend_engine.disk.git.checkout import Checkout
from memtend_engine.disk.reader import read_file
from memtend_engine.memo import lazy
from memtend_engine.model.repository import Commit, Definition, LostTask, MovedPin, NewManager

_CACHE, _FORMAT = "git-manifests", "1"
_LARGEST = 8_000_000
_MOST_CHANGES, _MOST_BULKY_CHANGES = 500, 40
_BULKY = ("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "uv.lock", "poetry.lock")

Change = tuple[Commit, str, dict[str, Any]]
"""A commit, a manifest, and each name that it altered: the old value, the new one, and the name that took the value."""


class Declarations:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._git, self._log, self._cache = checkout, checkout.git, checkout.log, checkout.cache

    @lazy
    def _paths(self) -> list[str]:
        paths = (path for path in self._checkout.files if families_of(path) and not is_vendored(path))
        return sorted(path for path in paths if not os.path.islink(f"{self._git.root}/{path}"))

    def _raw(self, path: str) -> bytes:
        return read_file(f"{self._git.root}/{path}", _LARGEST)[0]

    def lost_tasks(self, wanted: Collection[tuple[str, str]]) -> dict[tuple[str, str], LostTask]:
        """By family and name. A task that any of the project's manifests still has is not lost."""
        lost = {}
        for family in sorted({family for family, _ in wanted}):
            raws = {path: raw for path in self._paths if family in families_of(path) and (raw := self._raw(path))}
            now = {path: declared(path, family, raw) for path, raw in raws.items()}
            present = {name for tasks in now.values() for name in tasks or ()}
            absent = {name for kind, name in wanted if kind == family and not _is_made(name, present)}
            # A file that cannot be read may still have the task.
            absent -= {name for name in absent for p in raws if now[p] is None and name.encode() in raws[p]}
            for commit, path, altered in self._changes(family, None) if absent else ():
                for name in sorted(absent & altered.keys()):
                    old, new, heir = altered[name]
                    if new is None:
                        absent.remove(name)
                        is_program = old.split()[:1] == [name] or any(f'"{name}":'.encode() in r for r in raws.values())
                        heir = heir if heir in present else None
                        lost[family, name] = LostTask(commit, path, heir, is_program, self._other_runner(path, name))
        return lost

    def _other_runner(self, manifest: str, name: str) -> tuple[str, str] | None:
        """The one manifest beside `manifest` that has a task of this name, and its family."""
        found = [
            (family, path)
            for path in self._paths
            if path.rpartition("/")[0] == manifest.rpartition("/")[0]
            for family in families_of(path)
            if family != PIN and name in (declared(path, family, self._raw(path)) or ())
        ]
        return found[0] if len(found) == 1 else None

    def new_managers(self) -> dict[str, NewManager]:
        """By the old one: a commit deleted its last lock file, and just one rival has a lock file in that folder."""
        found = {}
        for old in MANAGERS:
            locks = MANAGERS[old][1:]
            gone = [path for path in self._log.removed if path.endswith(locks) and not is_vendored(path)]
            if not gone or any(path.endswith(locks) for path in self._checkout.files):
                continue
            path = min(gone, key=len)
            rivals = [
                NewManager(self._log.commit(self._log.removed[path][0]), path, install, lock)
                for name, (install, *own) in MANAGERS.items()
                if (name in PYTHON_MANAGERS) == (old in PYTHON_MANAGERS)
                for lock in (os.path.join(os.path.dirname(path), file) for file in own)
                if lock in self._log.touched
            ]
            if len(rivals) == 1 and not os.path.exists(f"{self._git.root}/{path}"):
                found[old] = rivals[0]
        return found

    def moved_pins(self, wanted: Collection[tuple[str, str]]) -> dict[tuple[str, str], MovedPin]:
        """By tool and version: those that the project once pinned, and now pins otherwise."""
        tools = {tool for tool, _ in wanted}
        pins: dict[str, list[tuple[str, str]]] = {}
        for path in (path for path in self._paths if PIN in families_of(path)) if wanted else ():
            now = declared(path, PIN, self._raw(path)) or {}
            for tool in tools & now.keys():
                pins.setdefault(tool, []).extend((path, version) for version in now[tool].split())
        outdated = {(t, v) for t, v in wanted if t in pins and not any(covers(v, pinned) for _, pinned in pins[t])}
        moved = {}
        places = {path for tool, _ in outdated for path, _ in pins[tool]}
        for commit, path, altered in self._changes(PIN, places) if places else ():
            for tool, claimed in sorted(key for key in outdated if key[0] in altered):
                if any(covers(claimed, version) for version in altered[tool][0].split()):
                    outdated.remove((tool, claimed))
                    found = tuple(self._definition(place, version, tool) for place, version in pins[tool])
                    moved[tool, claimed] = MovedPin(commit, path, found)
        return moved

    def _definition(self, path: str, version: str, tool: str) -> Definition:
        lines = self._raw(path).decode(errors="replace").split("\n")
        holding = [n for n, line in enumerate(lines) if version in line]
        named = (n for n in holding if tool in re.sub(r"\W|_", "", "".join(lines[max(0, n - 2) : n + 1]).lower()))
        return Definition(f"{self._git.root}/{path}", next(named, holding[0] if holding else 0) + 1, version)

    def _changes(self, family: str, places: Collection[str] | None) -> Iterator[Change]:
        """The newest first. Each is cached by the file's contents before and after."""
        changes = [
            (number, path, f"{old} {new}")
            for path, history in self._log.manifests.items()
            if family in families_of(path) and (places is None or self._log.trail(path)[-1] in places)
            for number, old, new in history[-(_MOST_BULKY_CHANGES if path.endswith(_BULKY) else _MOST_CHANGES) :]
        ]
        changes = sorted(changes, reverse=True)[:_MOST_CHANGES]
        known = load_cached(self._cache, f"{_CACHE}-{family}", _FORMAT) or {}
        if unread := {pair: path for _, path, pair in changes if pair not in known}:
            paths = {blob: path for pair, path in unread.items() for blob in pair.split()}
            read = {blob: declared(paths[blob], family, raw) for blob, raw in self._git.blobs(paths)}
            for pair in unread:
                old, *rest = (read.get(blob) for blob in pair.split())
                if old is not None and (new := rest[0] if rest else {}) is not None:
                    known[pair] = _altered(old, new)
            save_cached(self._cache, f"{_CACHE}-{family}", _FORMAT, {p: known[p] for _, _, p in changes if p in known})
        return ((self._log.commit(number), path, known[pair]) for number, path, pair in changes if pair in known)


def _is_made(name: str, targets: Collection[str]) -> bool:
    """A make target may come from a pattern, or from a variable whose value is not known here."""
    patterns = (re.split(r"%|\$[({].*[)}]", target, maxsplit=1) for target in targets if "%" in target or "$" in target)
    ends = [pattern for pattern in patterns if len(pattern) == 2 and any(pattern)]
    return name in targets or "%" in targets or any(name.startswith(a) and name.endswith(b) for a, b in ends)


def _altered(old: dict[str, str], new: dict[str, str]) -> dict[str, Any]:
    fresh = [name for name in new if name not in old]
    altered = {}
    for name, value in old.items():
        if new.get(name) != value:
            heirs = [other for other in fresh if new[other] == value and value.strip(": \n")]
            altered[name] = [value[:200], new.get(name) and "", heirs[0] if len(heirs) == 1 else None]
    return altered
