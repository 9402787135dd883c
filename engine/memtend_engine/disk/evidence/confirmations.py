"""Which sessions have confirmed which patterns."""

from memtend_engine.disk.reader import Reader
from memtend_engine.disk.state.confirmations import confirmations_path, read_confirmations
from memtend_engine.errors import Refusal
from memtend_engine.model.confirmations import Confirmations
from memtend_engine.model.snapshot import Snapshot


def gather(snapshot: Snapshot, reader: Reader) -> Confirmations | None:
    path = confirmations_path(snapshot.project)
    try:
        return Confirmations(read_confirmations(path)) if reader.watch(path) else None
    except Refusal:  # `verify --session` says so; an audit goes on without the counts
        return None
