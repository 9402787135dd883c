"""Git's evidence for a caller that cannot wait. A long search is left to a process of its own."""

import os
import sys
from contextlib import suppress
from dataclasses import replace

from memtend_engine.disk.cache import is_cached, save_cached
from memtend_engine.disk.git.run import HistoryIsSlow, history_within
from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.locate import locate
from memtend_engine.disk.snapshots import read_snapshot
from memtend_engine.disk.state.files import make_private_folder, project_cache, try_lock
from memtend_engine.features.pins.evidence import gather_broken_pins
from memtend_engine.features.staleness.evidence import gather_milestones, gather_repository
from memtend_engine.model import Project, Snapshot
from memtend_engine.model.repository import Repository

# Enough to take in a few new commits.
_PATIENCE_SECONDS = 0.3
_SEARCHED = "history-searched"
_PROGRAM = f"import sys; from {__name__} import search; search(sys.argv[1])"


def with_ready_history(snapshot: Snapshot) -> Snapshot:
    """As much evidence as is ready. If the result is not `complete`, the rest is being searched for the next caller."""
    project, reader, gathered = snapshot.project, DiskReader(), dict(snapshot.gathered)
    with history_within(_PATIENCE_SECONDS):  # a broken pin is worth telling even without its commit
        if broken := gather_broken_pins(snapshot, reader):
            gathered[type(broken)] = broken
    if _was_searched(project):
        with suppress(HistoryIsSlow), history_within(_PATIENCE_SECONDS):
            for gather in (gather_repository, gather_milestones):
                if (value := gather(snapshot, reader)) is not None:
                    gathered[type(value)] = value
            return replace(snapshot, gathered=gathered, complete=True)
    _search_in_background(project)
    return replace(snapshot, gathered=gathered, complete=False)


def prepare_history(project: Project) -> None:
    if not _was_searched(project):
        _search_in_background(project)


def with_working_tree(snapshot: Snapshot) -> Snapshot:
    """Where git's evidence is missing, at least which of the cited files exist."""
    if snapshot.evidence(Repository):
        return snapshot
    outside_git = replace(snapshot, project=replace(snapshot.project, in_git=False))
    return replace(snapshot, gathered={**snapshot.gathered, Repository: gather_repository(outside_git, DiskReader())})


def _was_searched(project: Project) -> bool:
    """A search that has ended counts even if it cached no log, as in a repository without commits."""
    cache = project_cache(project)
    return not project.in_git or any(is_cached(cache, name) for name in ("git-log", _SEARCHED))


def search(cwd: str) -> None:
    """The work of the background process: it only fills the caches."""
    os.nice(10)
    project, reader = locate(cwd=cwd), DiskReader()
    snapshot = read_snapshot(project, reader)
    for gather in (gather_repository, gather_milestones, gather_broken_pins):
        gather(snapshot, reader)
    save_cached(project_cache(project), _SEARCHED, "", True)


def _search_in_background(project: Project) -> None:
    """The child inherits the lock and holds it until it ends, so a project has one search at a time."""
    import subprocess

    cache, quiet = project_cache(project), subprocess.DEVNULL
    with suppress(OSError):
        make_private_folder(cache)
        with open(os.open(f"{cache}/history-search.lock", os.O_RDWR | os.O_CREAT, 0o600), "rb") as lock:
            if try_lock(lock.fileno()):
                subprocess.Popen(
                    # -P keeps the working folder, which may be a stranger's clone, off the import path.
                    [sys.executable, "-P", "-X", "utf8", "-c", _PROGRAM, project.cwd],
                    env=project.environment,
                    stdin=quiet,
                    stdout=quiet,
                    stderr=quiet,
                    pass_fds=[lock.fileno()],
                    start_new_session=True,
                )
