"""How much of an index is loaded at the start of a session."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from memtend_engine.memo import remembered
from memtend_engine.model import Document, Settings, Snapshot
from memtend_engine.store.archive_record import without_archived
from memtend_engine.store.entries import pointers
from memtend_engine.text.index import IndexLine, LineKind
from memtend_engine.text.index_lines import cut_entry
from memtend_engine.text.words import utf16_length

INDEX_LINES = 200
INDEX_UNITS = 25_000


class IndexLoad(NamedTuple):
    """`units` are UTF-16 code units. `cut` is the first line of the file that is lost."""

    lines: int
    units: int
    line_limit: int
    unit_limit: int
    cut: int | None

    @property
    def share(self) -> float:
        return max(self.lines / self.line_limit, self.units / self.unit_limit)

    @property
    def by_lines(self) -> bool:
        """Whether the line limit is the nearer of the two."""
        return self.lines / self.line_limit >= self.units / self.unit_limit

    def __str__(self) -> str:
        if self.by_lines:
            return f"{self.lines:,}/{self.line_limit:,} lines"
        return f"{self.units:,}/{self.unit_limit:,} characters"


class EntryCost(NamedTuple):
    """What an index would be spared without one memory's entries. `units` are characters, as the limit counts them."""

    units: int
    lines: int


def index_load(index: Document, settings: Settings) -> IndexLoad:
    return _load(index, index.index_lines, settings)


def load_without(snapshot: Snapshot, index: Document, paths: Collection[str]) -> IndexLoad:
    """The load once these memories are archived."""
    return _load(index, without_archived(snapshot, index, paths), snapshot.settings)


@remembered
def entry_costs(snapshot: Snapshot) -> dict[str, EntryCost]:
    """For each memory that has an entry. Entries that share a line free it only together, which `load_without` sees."""
    costs: dict[str, EntryCost] = {}
    for pointer in pointers(snapshot):
        if pointer.is_own_entry and pointer.target:
            index = snapshot.documents[pointer.index_path]
            lines, ending = index.index_lines, _ending(index)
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
    fits = load.units + units + lines * _ending(index) <= load.unit_limit and load.lines + lines <= load.line_limit
    return fits or not is_limited(index) or (units <= 0 and lines <= 0)


def is_limited(index: Document) -> bool:
    """The limits are Claude Code's, and Qwen Code has the same."""
    return index.store.harness in (None, "claude-code", "qwen")


def _ending(index: Document) -> int:
    return 2 if b"\r\n" in index.raw else 1


def _load(index: Document, lines: Sequence[IndexLine], settings: Settings) -> IndexLoad:
    line_limit = settings.limits.get("claude-code.index-lines", INDEX_LINES)
    unit_limit = settings.limits.get("claude-code.index-characters", INDEX_UNITS)
    loaded = [(n, line) for n, line in enumerate(lines, 1) if line.kind is not LineKind.HIDDEN]
    filled = [position for position, (_, line) in enumerate(loaded) if line.kind is not LineKind.BLANK]
    loaded = loaded[filled[0] : filled[-1] + 1] if filled else []
    ending = _ending(index)
    units, cut = -ending, None
    for count, (number, line) in enumerate(loaded, 1):
        units += utf16_length(line.text) + ending
        if cut is None and (count > line_limit or units > unit_limit):
            cut = number
    return IndexLoad(len(loaded), max(units, 0), line_limit, unit_limit, cut if is_limited(index) else None)
