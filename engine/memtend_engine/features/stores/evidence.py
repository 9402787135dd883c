"""Which projects claim a store."""

from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.auto_memory import Records
from memtend_engine.harnesses.claude_code import AUTO_MEMORY, project_slugs
from memtend_engine.model import Snapshot
from memtend_engine.model.evidence import StoreOwners


def gather_store_owners(snapshot: Snapshot, reader: DiskReader) -> StoreOwners | None:
    """Which projects claim a snapshot's auto memory, and what a move may have left behind."""
    project, records = snapshot.project, Records(snapshot.project, reader)
    stores = {store.path: store for store in snapshot.stores}
    own_name = project.main_root.rpartition("/")[2]
    ending = project_slugs(f"/{own_name}")[0]
    found = {}
    for name in records.names():
        if store := stores.get(records.store(name)):
            found[store.path] = records.owners(name, project.main_root if store.label == AUTO_MEMORY else None)
        elif name.endswith(ending) and not project.focus and records.has_memory(name):
            if reader.real_folder(records.store(name)) in map(reader.real_folder, stores):
                continue  # a link to a store that is in use, as a container's folder often is
            owners = records.owners(name)
            if owners.is_orphaned and any(folder.rpartition("/")[2] == own_name for folder in owners.gone):
                found[records.store(name)] = owners
    return StoreOwners(found) if found else None
