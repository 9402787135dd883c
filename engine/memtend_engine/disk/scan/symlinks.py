"""Reading the symlinks that lead to documents, so that they can follow a rename."""

import os
from contextlib import suppress

from memtend_engine.disk.reader import DiskReader
from memtend_engine.harnesses import all_harnesses
from memtend_engine.model import Snapshot, joined
from memtend_engine.model.symlinks import Symlinks


def gather_symlinks(snapshot: Snapshot, _: DiskReader) -> Symlinks | None:
    targets = {}
    for alias in snapshot.aliases:
        with suppress(OSError):  # an alias may also lie behind a folder's symlink
            targets[alias] = os.readlink(alias)
    folders = {joined(snapshot.project.root, folder) for harness in all_harnesses() for folder in harness.skills}
    linked = {folder: real for folder in folders if (real := os.path.realpath(folder)) != folder}
    return Symlinks(targets, linked) if targets or linked else None
