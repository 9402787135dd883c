"""Every place on the machine that may hold memory."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.auto_memory import Records
from memtend_engine.disk.scan.discover import own_memories, user_stores
from memtend_engine.disk.scan.instructions import LiveFiles
from memtend_engine.disk.scan.locate import NOT_MEMORY, PROJECT_MARKS, locate
from memtend_engine.errors import Refusal
from memtend_engine.harnesses import all_harnesses
from memtend_engine.model import INDEX_NAME, Project, Settings, is_within
from memtend_engine.model.harness import Start
from memtend_engine.model.project import Site

_MARKS = frozenset((*PROJECT_MARKS, ".serena", ".agents", INDEX_NAME, "memory-bank"))
_NOT_PROJECTS = NOT_MEMORY | {"Library", "Applications", "Music", "Pictures", "Movies", "snap"}
_DEPTH = 4
_MOST_FOLDERS = 4_000


def find_sites(here: Project) -> list[Site]:
    reader = DiskReader()
    records = Records(here, reader)
    folders, alone = [here.root], []
    for name in records.names():
        owners = records.owners(name)
        folders += owners.living
        if records.has_memory(name):
            alone.append((records.store(name), owners))
    start = Start(here, Settings(), (), LiveFiles(here, reader), here.home)
    folders += [folder for harness in all_harnesses() if harness.workspaces for folder in harness.workspaces(start)]
    folders += sorted(records.listed)
    for top in dict.fromkeys([here.home] if here.in_git else [here.home, here.root]):
        folders += _marked_folders(top, reader)
    sites: dict[str, Site] = {}
    for folder in filter(os.path.isdir, dict.fromkeys([*folders, here.home])):
        with suppress(Refusal):
            project = locate(None, here.environment, folder)
            if project.main_root != project.root and os.path.isdir(project.main_root):
                project = locate(None, here.environment, project.main_root)
            project = replace(project, cwd=project.root, focus=None)
            sites.setdefault(project.root, Site(project, project.root))
    # Auto memory that its folder does not open, as when the folder became part of a larger repository.
    for path, owners in alone:
        if owners.is_named or not any(folder in sites for folder in owners.living):
            sites[path] = Site(_store_alone(here, path), owners.project, owners.is_orphaned)
    in_home = [f"{here.home}/{pattern}".removesuffix("/*") for h in all_harnesses() for pattern, _ in h.stores]
    opened = {reader.real_folder(s.path) for site in sites.values() for s in own_memories(site.project, reader)}
    for store in user_stores(here, reader):
        if store.path not in opened and not any(is_within(store.path, folder) for folder in in_home):
            sites[store.path] = Site(_store_alone(here, store.path), None)
    return list(sites.values())


def _store_alone(here: Project, path: str) -> Project:
    return replace(here, root=path, main_root=path, cwd=path, focus=path, in_git=False)


def _marked_folders(top: str, reader: DiskReader) -> Iterator[str]:
    """Breadth first and bounded. A repository is not searched for more projects."""
    waiting = [(top, 0)] if top != "/" else []
    for folder, depth in waiting:
        entries = reader.entries(folder, watch=False)
        if depth and any(entry.name in _MARKS for entry in entries):
            yield folder
            if any(entry.name == ".git" for entry in entries):
                continue
            # Outside git, only a repository below is a project of its own.
            below = (f"{folder}/{entry.name}" for entry in entries if entry.is_folder and entry.name[0] != ".")
            yield from (path for path in below if os.path.exists(f"{path}/.git"))
        elif depth < _DEPTH and len(waiting) < _MOST_FOLDERS:
            names = (e.name for e in entries if e.is_folder and not e.is_link and e.name not in _NOT_PROJECTS)
            waiting += [(f"{folder}/{name}", depth + 1) for name in names if name[0] != "."]
