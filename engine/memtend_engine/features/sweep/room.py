"""How full each index is, and how much room archiving or rewording would make in it."""

from collections.abc import Collection
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.instructions.load import entry_cost, index_load, load_without, note_load
from memtend_engine.matching.searching import in_focus
from memtend_engine.model import Document, Role, Snapshot, Store
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.index_entries import IndexLoad, entries
from memtend_engine.store.memory_edits import Hook, longest_hooks, rewording_hooks
from memtend_engine.text.index import format_hook
from memtend_engine.text.words import counted, utf16_length


class Meter(NamedTuple):
    """An index as it is, and as it would be."""

    before: IndexLoad
    after: IndexLoad
    name: str = "index"

    @property
    def shares(self) -> str:
        return f"{self.before.share:.0%}" + ("" if self.after == self.before else f" → {self.after.share:.0%}")

    def __str__(self) -> str:
        return f"{self.name} {self.shares} full"


def index_name(store: Store) -> str:
    return f"{store.agent}'s index" if store.agent else "index"


def saves(snapshot: Snapshot, memory: Document) -> int:
    """The characters that its index is spared once it is archived."""
    return entry_cost(snapshot, memory.path).units


def share_of_limit(snapshot: Snapshot, memory: Document) -> float:
    """Its entry as a share of whichever limit its index is nearer to."""
    if (entry := entries(snapshot).get(memory.path)) is None:
        return 0
    cost, load = entry_cost(snapshot, memory.path), index_load(snapshot.documents[entry.index_path], snapshot.settings)
    return cost.lines / load.line_limit if load.by_lines else cost.units / load.unit_limit


def indexes_by_fullness(snapshot: Snapshot) -> list[Document]:
    """Each store's own, the fullest first."""
    indexes = (index for index in snapshot.with_role(Role.INDEX) if not index.is_topic_page)
    return sorted(indexes, key=lambda index: -index_load(index, snapshot.settings).share)


def fullest_index(snapshot: Snapshot, paths: Collection[str] = ()) -> Document | None:
    """Of the stores that hold any of `paths`, or else of all that are in view."""
    stores = {document.store for path in paths if (document := snapshot.documents.get(path))}
    indexes = (index for index in indexes_by_fullness(snapshot) if not index.store.is_uncut)
    return next((d for d in indexes if (d.store in stores if stores else in_focus(snapshot, d.path))), None)


def meter_without(snapshot: Snapshot, paths: Collection[str]) -> Meter | None:
    """What archiving these would do to their fullest index. None where there is no index."""
    if (index := fullest_index(snapshot, paths)) is None:
        return None
    before = index_load(index, snapshot.settings)
    return Meter(before, load_without(snapshot, index, paths) if paths else before, index_name(index.store))


class Rewording:
    """`hooks` are the summaries as they stand, the longest first."""

    def __init__(self, snapshot: Snapshot, index: Document) -> None:
        self.hooks = [hook for hook in longest_hooks(snapshot, index) if hook.text]
        if not self.hooks:
            raise Refusal(f"{index.label} has no summaries to reword")
        self._index_path, self._load = index.path, index_load(index, snapshot.settings)
        self.changed: dict[Hook, str] = {}

    def text_of(self, hook: Hook) -> str:
        return self.changed.get(hook, hook.text)

    def reword(self, hook: Hook, text: str) -> None:
        """No words at all keep the old ones."""
        if text.strip() in ("", hook.text):
            self.changed.pop(hook, None)
        else:
            self.changed[hook] = text.strip()

    @property
    def meter(self) -> Meter:
        saved = sum(utf16_length(hook.text) - utf16_length(format_hook(new)) for hook, new in self.changed.items())
        return Meter(self._load, self._load._replace(units=self._load.units - saved))

    @property
    def intent(self) -> Intent:
        rewording = rewording_hooks({hook.path: text for hook, text in self.changed.items()})

        def edit(edits: Edits) -> None:
            rewording.edit(edits)
            note_load(edits, self._index_path)

        return Intent(f"Reword {counted(len(self.changed), 'summary')}", edit, kind=rewording.kind)
