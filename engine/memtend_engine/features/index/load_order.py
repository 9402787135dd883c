"""A store's files in the order that an agent meets them, and where it stops meeting them."""

from collections.abc import Iterator
from enum import StrEnum

from memtend_engine.instructions.load import index_load
from memtend_engine.matching.searching import in_load_order
from memtend_engine.model import Document, Snapshot, Store, StoreKind
from memtend_engine.store.customs import is_put_away
from memtend_engine.store.index_entries import entries, indexed


class LoadGroup(StrEnum):
    PAGE = "on a topic page"
    CUT = "not loaded below here"
    INDEX = "the index"
    UNREACHED = "not in the index"
    ARCHIVED = "archived"


def grouped_by_loading(snapshot: Snapshot, store: Store) -> Iterator[Document | LoadGroup]:
    """Each group comes before its files."""
    index = snapshot.index_of(store)
    load = index_load(index, snapshot.settings) if index else None
    listed, reached = entries(snapshot), indexed(snapshot)
    memories = in_load_order(snapshot, store)
    archived = [m for m in memories if is_put_away(m) and m.path not in reached]
    memories = [m for m in memories if not is_put_away(m) or m.path in reached]
    unreached = [m for m in memories if store.kind is StoreKind.FACTS and m.path not in reached]
    cut = load.cut if load else None
    pages = {page.path: page for page in snapshot.indexes_of(store) if page.is_topic_page}
    for memory in memories:
        if memory.path in listed and (page := pages.pop(listed[memory.path].index_path, None)):
            yield from (LoadGroup.PAGE, page)
            cut = None
        if cut and memory.path in listed and listed[memory.path].number >= cut:
            yield LoadGroup.CUT
            cut = None
        if store.kind is not StoreKind.FACTS or memory.path in reached:
            yield memory
    yield from pages.values()
    if index:
        yield from [LoadGroup.INDEX] * bool(snapshot.indexes_of(store)[1:])
        yield index
    if unreached:
        yield LoadGroup.UNREACHED
        yield from unreached
    if archived:
        yield LoadGroup.ARCHIVED
        yield from archived
    yield from (document for document in snapshot.members(store) if document.problem and document is not index)
