"""The files that harnesses load or consult, beyond the project's own stores."""

from memtend_engine.disk.reader import Reader
from memtend_engine.disk.scan.instructions import nested_instructions
from memtend_engine.disk.scan.live_files import LiveFiles
from memtend_engine.harnesses import all_harnesses
from memtend_engine.instructions.load import starts
from memtend_engine.model.harness import Surroundings
from memtend_engine.model.snapshot import Snapshot

QUICK = True


def gather(snapshot: Snapshot, reader: Reader) -> Surroundings:
    files = LiveFiles(snapshot.project, reader, snapshot.find)
    nested = nested_instructions(snapshot.project, reader)
    for harness in all_harnesses():
        for start in starts(snapshot, harness, files, nested):
            list(harness.load(start))
    return Surroundings(files.system_root, files.documents, frozenset(files.missing), files.listings, nested)
