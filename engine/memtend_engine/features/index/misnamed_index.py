"""An index whose name is in the wrong case, which a harness on Linux never loads."""

from functools import partial

from memtend_engine.findings import Finding
from memtend_engine.model import INDEX_NAME, Document, Role, Snapshot, Store
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.relink import retarget_links


def misnamed_index(snapshot: Snapshot, store: Store) -> Finding | None:
    """The one finding for such a store, in place of one for each memory that seems to have no index line."""
    if snapshot.index_of(store):
        return None
    found = next((d for d in snapshot.members(store) if d.path.lower() == store.index_path.lower()), None)
    if found is None:
        return None
    fix = Intent(f"Rename it to {INDEX_NAME}", partial(_rename, index=found), kind="rename", recommended=True)
    return Finding(
        found.path,
        1,
        found.file_name,
        f"is not loaded as the index, because the name must be {INDEX_NAME}, in capitals",
        (fix,),
        quote=found.line(1),
        proof=(f"The folder has {found.file_name} and no {INDEX_NAME}. On Linux these are two different names.",),
    )


def _rename(edits: Edits, index: Document) -> None:
    edits.move(index.path, index.store.index_path, role=Role.INDEX)
    retarget_links(edits, index.path, index.store.index_path)
