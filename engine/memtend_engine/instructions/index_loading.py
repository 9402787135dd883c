"""How much of an index is loaded at the start of a session."""

from collections.abc import Collection
from typing import NamedTuple

from memtend_engine.memo import remembered
from memtend_engine.model import Document, Settings, Snapshot
from memtend_engine.plans import Edits
from memtend_engine.store.archive_record import without_archived
from memtend_engine.store.index_entries import pointers
from memtend_engine.store.index_limits import IndexLoad, ending_size, is_limited, measure
from memtend_engine.text.index_lines import cut_entry
from memtend_engine.text.words import utf16_length


class EntryCost(NamedTuple):
    """What an index would be spared without one memory's entries. `units` are characters, as the limit counts them."""

    units: int
    lines: int


def index_load(index: Document, settings: Settings) -> IndexLoad:
    known, limits = _loads(index), tuple(settings.limits.items())
    if limits not in known:
        known[limits] = measure(index, index.index_lines, settings)
    return known[limits]


@remembered
def _loads(index: Document) -> dict[object, IndexLoad]:
    """Rules ask once for each finding, and a long index is slow to measure."""
    return {}


def load_without(snapshot: Snapshot, index: Document, paths: Collection[str]) -> IndexLoad:
    """The load once these memories are archived."""
    return measure(index, without_archived(snapshot, index, paths), snapshot.settings)


@remembered
def entry_costs(snapshot: Snapshot) -> dict[str, EntryCost]:
    """For each memory that has an entry. Entries that share a line free it only together, which `load_without` sees."""
    costs: dict[str, EntryCost] = {}
    for pointer in pointers(snapshot):
        if pointer.is_own_entry and pointer.target:
            index = snapshot.documents[pointer.index_path]
            lines, ending = index.index_lines, ending_size(index)
            cut = cut_entry(lines, pointer.number - 1, pointer.line, lambda _: False, with_details=True)
            before = index.lines[cut.first : cut.end]
            freed = len(before) - len(cut.left)
            units = utf16_length("".join(before)) - utf16_length("".join(cut.left)) + freed * ending
            earlier = costs.get(pointer.target, EntryCost(0, 0))
            costs[pointer.target] = EntryCost(earlier.units + units, earlier.lines + freed)
    return costs


def entry_cost(snapshot: Snapshot, path: str) -> EntryCost:
    return entry_costs(snapshot).get(path, EntryCost(0, 0))


def has_room(index: Document, settings: Settings, units: int, lines: int = 0) -> bool:
    """Whether that much more would still load."""
    load = index_load(index, settings)
    fits = load.units + units + lines * ending_size(index) <= load.unit_limit and load.lines + lines <= load.line_limit
    return fits or not is_limited(index) or (units <= 0 and lines <= 0)


def note_load(edits: Edits, path: str) -> None:
    load = index_load(edits.document(path), edits.snapshot.settings)
    edits.note(f"The index will be {load}: {'still cut' if load.cut else 'all of it loads'}.")
