"""The findings that stood at the last review."""

from memtend_engine.disk.reader import Reader
from memtend_engine.disk.state.reviewed_files import load_mark, mark_path
from memtend_engine.features.machine.outside_changes import Reviewed
from memtend_engine.model.snapshot import Snapshot

QUICK = True


def gather(snapshot: Snapshot, reader: Reader) -> Reviewed | None:
    return load_mark(snapshot.project) if reader.watch(mark_path(snapshot.project)) else None
