"""Asking the working tree and git about the files that links name and that are not there."""

import os
from contextlib import suppress
from dataclasses import replace

from memtend_engine.disk.git.checkout import Checkout, checkout_of
from memtend_engine.disk.git.log import Log
from memtend_engine.disk.git.path_fates import walked
from memtend_engine.disk.git.run import Git, GitFailed
from memtend_engine.disk.reader import DiskReader
from memtend_engine.model import Document, Role, Snapshot, is_within, relative
from memtend_engine.model.missing_files import MissingFiles, Removal
from memtend_engine.store.index_entries import indexed, pointers, unlinked_names
from memtend_engine.store.repairs import paths_above
from memtend_engine.store.resolving import candidate_paths, edges, name_key
from memtend_engine.text.links import MENTION, Link


def gather_ignored_files(snapshot: Snapshot) -> MissingFiles:
    """Only what git can tell at once, without its history."""
    wanted = _wanted(snapshot, _dead_links(snapshot)) if snapshot.project.in_git else {}
    return MissingFiles(ignored=_ignored(checkout_of(snapshot), wanted))


def gather_missing_files(snapshot: Snapshot, _: DiskReader) -> MissingFiles | None:
    project, dead = snapshot.project, _dead_links(snapshot)
    unlisted = [memory for memory in snapshot.with_role(Role.MEMORY) if memory.path not in indexed(snapshot)]
    wanted = _wanted(snapshot, dead)
    above = frozenset(filter(os.path.exists, {path for pair in dead for path in paths_above(project.root, *pair)}))
    if project.in_git and (dead or unlisted):
        with suppress(GitFailed):  # the repository's own evidence says why
            checkout = checkout_of(snapshot)
            found = _with_namesakes(snapshot, wanted, checkout.files if wanted else [])
            return replace(
                found,
                removed=_removed(snapshot, checkout.log, wanted, [link for _, link in dead]),
                ignored=_ignored(checkout, wanted),
                above=above,
                once_listed=_once_listed(checkout.git, checkout.log, unlisted),
            )
    is_walkable = wanted and not is_within(project.home, project.root)
    return replace(_with_namesakes(snapshot, wanted, walked(project.root) if is_walkable else []), above=above)


def _dead_links(snapshot: Snapshot) -> list[tuple[Document, Link]]:
    listed = (*pointers(snapshot), *unlinked_names(snapshot))
    dead = [(edge.source, edge.link) for edge in edges(snapshot) if edge.target is None]
    return dead + [(snapshot.documents[p.index_path], p.link) for p in listed if p.target is None]


def _wanted(snapshot: Snapshot, dead: list[tuple[Document, Link]]) -> dict[str, Document]:
    """Each path that a dead link may mean, and the file that has the link."""
    links = ((source, link) for source, link in dead if link.kind == "markdown")
    return {path: source for source, link in links for path in candidate_paths(snapshot.project, source, link)}


def _name(path: str) -> str:
    return path.rpartition("/")[2].lower()


def _with_namesakes(snapshot: Snapshot, wanted: dict[str, Document], files: list[str]) -> MissingFiles:
    names = set(map(_name, wanted))
    paths = {f"{snapshot.project.root}/{file}" for file in files if _name(file) in names}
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
    """Where the file that links is ignored too, and not tracked, the two would be here together."""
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
        return frozenset(f"{git.root}/{p}" for p, source in inside.items() if p in ignored and source not in local)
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
