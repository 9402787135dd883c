"""The memories that an index has put away, while their files stayed where they were."""

from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, is_within, joined, relative
from memtend_engine.reading.records import is_standing
from memtend_engine.store.index_entries import pointers, unlinked_names
from memtend_engine.store.resolving import resolver

_ARCHIVE_INDEX = lazy_pattern(r"(?i)^(?:memory[-_.]archive.*|_?archived?(?:/(?:memory|index|readme))?\.md)$")
_RETIRED_WORDS = (
    "archived?|retired|superseded|deprecated|obsolete|historical|archivad[oa]s?|arquivad[oa]s?|obsolet[oa]s?"
    "|archivée?s?|obsolète|archiv|archiviert|veraltet|архив|устарело|已?归档|已废弃|アーカイブ|廃止|보관됨|폐기됨"
)
# The word must be the whole label: "Deprecated APIs" heads live memories about them.
_RETIRED_LABEL = lazy_pattern(
    rf"(?i)(?:^\W*|[—–:(\[/（]\s*| -+ )(?:{_RETIRED_WORDS})(?: (?:memories|notes|entries|items|work))?"
    r"\s*(?:$|[—–:,/()\[\]（）]|- |20\d\d)"
)


@remembered
def listed_as_past(snapshot: Snapshot) -> frozenset[str]:
    """Listed only in an archive's index, or only under a heading such as Archived."""
    archives = [d for d in snapshot.with_role(Role.MEMORY) if _ARCHIVE_INDEX.search(relative(d.path, d.store.path))]
    if not archives and not any(map(_shelf_lines, snapshot.with_role(Role.INDEX))):
        return frozenset()
    resolve = resolver(snapshot).resolve
    past = {resolve(archive, link) for archive in archives for link in archive.links}
    for pointer in (*pointers(snapshot), *unlinked_names(snapshot)):
        memory = snapshot.documents.get(pointer.target or "")
        # A new line is often appended below the last heading, whatever that is, and a rule given there still holds.
        is_shelved = pointer.number in _shelf_lines(snapshot.documents[pointer.index_path])
        if is_shelved and memory and memory.role is Role.MEMORY and not is_standing(memory):
            past.add(memory.path)
    current = {p.target for p in pointers(snapshot) if p.number not in _shelf_lines(snapshot.documents[p.index_path])}
    return frozenset(filter(None, past - current))


@remembered
def _shelf_lines(index: Document) -> frozenset[int]:
    shelves = (s for s in index.sections if s.level > 1 and _RETIRED_LABEL.search(s.title))
    return frozenset(line for s in shelves for line in range(s.line, s.last_line + 1))


@remembered
def retired_indexes(snapshot: Snapshot) -> list[Document]:
    """Those titled as retired that say where the memory went."""
    return [index for index in snapshot.with_role(Role.INDEX) if _is_retired_index(index)]


def _is_retired_index(index: Document) -> bool:
    if not any(s.level == 1 and _RETIRED_LABEL.search(s.title) for s in index.sections[:1]):
        return False
    files = (link.target for link in index.links if link.target.endswith((".md", "/")))
    return any(not is_within(joined(index.folder, target), index.store.path) for target in files)


@remembered
def left_behind(snapshot: Snapshot) -> frozenset[str]:
    """The memories of a retired store. One that its index still has an entry for is in use."""
    stores = [index.store for index in retired_indexes(snapshot)]
    if not stores:
        return frozenset()
    listed = {pointer.target for pointer in pointers(snapshot) if pointer.is_own_entry}
    return frozenset(memory.path for store in stores for memory in snapshot.memories(store)) - listed
