"""What became of a path that a document names or links to."""

import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from memtend_engine.code.definitions import is_program, is_vendored
from memtend_engine.disk.git.checkout import Checkout, checkout_of
from memtend_engine.disk.git.log import Log
from memtend_engine.disk.git.run import Git, GitFailed
from memtend_engine.disk.reader import DiskReader
from memtend_engine.instructions.load import loads
from memtend_engine.memo import lazy, lazy_pattern
from memtend_engine.model import Document, Role, Snapshot, is_within, relative
from memtend_engine.model.evidence import MissingFiles, Removal
from memtend_engine.model.repository import Fate, PathFact, Presence
from memtend_engine.store.index_entries import indexed, pointers, unlinked_names
from memtend_engine.store.resolving import candidate_paths, edges, name_key
from memtend_engine.text.links import MENTION, Link

_SAME_DAY = 86_400
_MOST_WALKED = 50_000
_OWN_NAME = lazy_pattern(r"[^\W_][_-][^\W_]|[a-z][A-Z]")
_TOOL_FILE = lazy_pattern(r"(?i)lock|^docker-compose|config\.|^(?:requirements|pre-commit)-|^\.")
_KINDRED_ENDINGS = ("yml yaml", "js jsx mjs cjs ts tsx mts", "json jsonc", "md mdx mdc", "htm html", "css scss")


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
        was_here = was_here or ("/" in path and path in former.folders)
        if deeper and not (was_here and self._gone(path).moved_to == deeper):
            return self.present(deeper)
        once = [path] if was_here or path in former.folders else former.ending(path)
        if len(once) == 1 and self._is_specific(written, path, once[0]):
            return self._gone(once[0])
        folder = path.rpartition("/")[0]
        if self._is_elsewhere(path):
            return PathFact(Presence.UNKNOWN, path)
        if not once and (twin := self._twin(path)):
            return PathFact(Presence.MISSING, path, moved_to=twin)
        in_folder = bool(folder) and os.path.isdir(f"{self._root}/{folder}")
        return PathFact(Presence.MISSING if in_folder else Presence.UNKNOWN, path)

    def drawn(self, written: str) -> PathFact:
        """A tree gives whole paths, though its top line may be just the project's name."""
        path = os.path.normpath(written)
        top, _, rest = path.partition("/")
        if rest and not (top and (self.exists(top) or top in self._former.folders or self._now.ending(top))):
            path = rest
        return ("/" in written and not self.exists(path) and self.gone_from(path)) or PathFact(Presence.UNKNOWN)

    def _is_elsewhere(self, path: str) -> bool:
        """Tracked, as outside a sparse checkout, or behind a submodule or a symlink."""
        parents = (path[:n] for n, character in enumerate(f"{path}/") if character == "/")
        return path in self._now.folders or not self._now.files.isdisjoint(parents)

    def _twin(self, path: str) -> str | None:
        """The one file beside it that differs only in an ending of the same kind."""
        stem, _, ending = path.rpartition(".")
        kindred = next((endings for endings in map(str.split, _KINDRED_ENDINGS) if ending in endings), ())
        twins = [twin for other in kindred if (twin := f"{stem}.{other}") in self._now.files]
        return twins[0] if len(twins) == 1 else None

    def gone_from(self, path: str) -> PathFact | None:
        """The fate of exactly this path, if git shows one."""
        was_here = path in self._former.files or path in self._former.folders
        return self._gone(path) if was_here else None

    def _is_specific(self, written: str, path: str, former: str) -> bool:
        """A bare `index.ts`, `yarn.lock` or `lib/` may well mean some other project's, or any at all."""
        if "/" in path:
            return True
        if "/" in written:
            return path == former and not is_vendored(f"{path}/")
        return bool(_OWN_NAME.search(path)) and not _TOOL_FILE.search(path)

    def _gone(self, path: str) -> PathFact:
        log = self._log
        assert log
        if self._is_elsewhere(path):
            return PathFact(Presence.UNKNOWN, path)
        fact = self._file_fate(log, path) if path in log.removed else self._folder_fate(log, path)
        return PathFact(Presence.UNKNOWN, path) if fact.moved_to and not self.exists(fact.moved_to) else fact

    def _file_fate(self, log: Log, path: str) -> PathFact:
        (first, next_place), (last, target) = log.removed[path], log.followed(path)
        package = self._package(log, path)
        if package and (not target or target.startswith(f"{package}/")):
            return PathFact(Presence.GONE, path, log.commit(first), package, fate=Fate.PACKAGE)
        first_move = (log.commit(first), next_place) if first != last else None
        fact = PathFact(Presence.GONE, path, log.commit(last), target, first_move=first_move)
        if target:
            is_guess = any(place in log.guessed for place in log.trail(path)[:-1])
            return fact._replace(fate=Fate.LIKELY_MOVED if is_guess else Fate.MOVED)
        folders = (path[:n] for n, character in enumerate(path) if character == "/")
        return fact._replace(lost_folder=next((folder for folder in folders if not self.exists(folder)), ""))

    def _package(self, log: Log, path: str) -> str | None:
        """A folder of the file's own name that appeared when the file went, and has several files."""
        parent, slash, name = path.rpartition("/")
        folder = parent + slash + name.partition(".")[0]
        if folder == parent + slash or folder not in log.born or not self.exists(folder):
            return None
        apart = abs(log.commit(log.born[folder]).time - log.commit(log.removed[path][0]).time)
        is_split = apart < _SAME_DAY and sum(file.startswith(f"{folder}/") for file in self._files) > 1
        return folder if is_split else None

    def _folder_fate(self, log: Log, folder: str) -> PathFact:
        """A folder moved if most of the files that left it last, and of all that ever moved out, went to one place."""
        inside = [path for path in log.removed if path.startswith(f"{folder}/")]
        last = max(log.removed[path][0] for path in inside)
        leavers = [p for p in inside if not (log.removed[p][1] or "").startswith(f"{folder}/")]
        counted = [path for path in leavers if log.removed[path][0] == last or log.removed[path][1]]
        targets: Counter[str] = Counter()
        for path in counted:
            tail = path[len(folder) :]
            targets.update({t.removesuffix(tail): 1 for t in log.trail(path)[1:] if t.endswith(tail)})
        target = next((t for t, count in targets.items() if count * 2 > len(counted) and self.exists(t)), None)
        if target is None:
            fate = Fate.EMPTIED if any(log.removed[path][1] for path in leavers) else Fate.DELETED
        else:
            is_older = log.born.get(target, last) < min(log.removed[path][0] for path in counted)
            # Git cannot tell a folder that moved from a tray of documents that was cleared, and will fill again.
            moved = Fate.MOVED if any(map(is_program, counted)) else Fate.LIKELY_MOVED
            fate = Fate.JOINED if is_older else moved
        return PathFact(Presence.GONE, folder, log.commit(last), target, fate=fate)


def gather_ignored_files(snapshot: Snapshot) -> MissingFiles:
    """Only what git can tell at once, without its history."""
    wanted = _wanted(snapshot, _dead_links(snapshot)) | _imported(snapshot) if snapshot.project.in_git else {}
    return MissingFiles(ignored=_ignored(checkout_of(snapshot), wanted))


def gather_missing_files(snapshot: Snapshot, _: DiskReader) -> MissingFiles | None:
    project, dead = snapshot.project, _dead_links(snapshot)
    unlisted = [memory for memory in snapshot.with_role(Role.MEMORY) if memory.path not in indexed(snapshot)]
    wanted = _wanted(snapshot, dead)
    if project.in_git and (dead or unlisted or _imported(snapshot)):
        with suppress(GitFailed):  # the repository's own evidence says why
            checkout = checkout_of(snapshot)
            found = _with_namesakes(snapshot, wanted, checkout.files if wanted else [])
            return replace(
                found,
                removed=_removed(snapshot, checkout.log, wanted, [link for _, link in dead]),
                ignored=_ignored(checkout, wanted | _imported(snapshot)),
                once_listed=_once_listed(checkout.git, checkout.log, unlisted),
            )
    is_walkable = wanted and not is_within(project.home, project.root)
    return _with_namesakes(snapshot, wanted, walked(project.root) if is_walkable else [])


def _dead_links(snapshot: Snapshot) -> list[tuple[Document, Link]]:
    listed = (*pointers(snapshot), *unlinked_names(snapshot))
    dead = [(edge.source, edge.link) for edge in edges(snapshot) if edge.target is None]
    return dead + [(snapshot.documents[p.index_path], p.link) for p in listed if p.target is None]


def _wanted(snapshot: Snapshot, dead: list[tuple[Document, Link]]) -> dict[str, Document]:
    """Each path that a dead link may mean, and the file that has the link."""
    links = ((source, link) for source, link in dead if link.kind == "markdown")
    return {path: source for source, link in links for path in candidate_paths(snapshot.project, source, link)}


def _imported(snapshot: Snapshot) -> dict[str, Document]:
    """Each path that a broken import names, and the file that has the import."""
    return {
        broken.target_path: broken.source
        for each in loads(snapshot).values()
        for load in each
        for broken in load.broken
    }


def _name(path: str) -> str:
    return path.rpartition("/")[2].lower()


def _with_namesakes(snapshot: Snapshot, wanted: dict[str, Document], files: list[str]) -> MissingFiles:
    names = set(map(_name, wanted))
    paths = {f"{snapshot.project.root}/{path}" for path in (*files, *_Names(files).folders) if _name(path) in names}
    paths.update(path for path in snapshot.documents if _name(path) in names)
    found: dict[str, tuple[str, ...]] = {}
    for path in sorted({snapshot.aliases.get(path, path) for path in paths if os.path.exists(path)}):
        found[_name(path)] = (*found.get(_name(path), ()), path)
    return MissingFiles(found)


def _removed(snapshot: Snapshot, log: Log, wanted: dict[str, Document], links: list[Link]) -> dict[str, Removal]:
    root = snapshot.project.root
    keys = {path: path for path in wanted if is_within(path, root)}
    if names := {name_key(link.target) for link in links if link.kind != "markdown"}:
        stores = tuple(f"{store.path}/" for store in snapshot.stores if store.path != root)
        once = (f"{root}/{file}" for file in (*log.removed, *log.touched) if file.endswith(".md"))
        keys.update((name_key(path), path) for path in once if path.startswith(stores) and name_key(path) in names)
    found = {}
    for key, path in keys.items():
        file = relative(path, root)
        if (file not in log.removed and file not in log.touched) or os.path.lexists(path):
            continue
        number, target = log.followed(file) if file in log.removed else (None, None)
        moved_to = f"{root}/{target}" if target and os.path.exists(f"{root}/{target}") else None
        found[key] = Removal(path, None if number is None else log.commit(number), moved_to)
    return found


def _ignored(checkout: Checkout, wanted: dict[str, Document]) -> frozenset[str]:
    """Where the file that links is ignored too, and not tracked, the two would be here together.

    What an absent submodule or a sparse checkout leaves out is missing by design as well.
    """
    git = checkout.git
    # One path behind a symlink would fail the whole batch.
    inside = {
        relative(path, git.root): relative(source.path, git.root)
        for path, source in wanted.items()
        if "\0" not in path and path.startswith(f"{git.root}/") and os.path.realpath(path) == path
        if is_within(source.path, git.root) and source.real == source.path
    }
    if not inside:
        return frozenset()
    with suppress(GitFailed):
        # Git cannot tell that a missing path is a folder, which a pattern such as `scratch/` asks for.
        folders = (f"{path}/" for path in inside if "." not in path.rpartition("/")[2][1:])
        ignored = {path.rstrip("/") for path in git.ignored(sorted({*inside, *folders, *inside.values()}))}
        if local := ignored.intersection(inside.values()):
            local.difference_update(checkout.files)
        absent = (p for p, source in inside.items() if (p in ignored and source not in local) or checkout.lacks(p))
        return frozenset(f"{git.root}/{path}" for path in absent)
    return frozenset()


def _once_listed(git: Git, log: Log, unlisted: list[Document]) -> frozenset[str]:
    found: set[str] = set()
    for store in {memory.store for memory in unlisted}:
        index = relative(store.index_path, git.root)
        versions = dict.fromkeys([*log.older.get(index, ()), *(blob for _, blob in log.versions.get(index, ()))])
        with suppress(GitFailed):
            lines = {line for _, raw in git.blobs(versions) for line in raw.split(b"\n")}
            names = {_name(name) for name in MENTION.findall(b"\n".join(lines).decode(errors="replace"))}
            found.update(memory.path for memory in unlisted if memory.store == store and _name(memory.path) in names)
    return frozenset(found)
