"""New words for several of an index's summaries, counted while they are typed."""

from memtend_engine.errors import Refusal
from memtend_engine.features.sweep.room import Meter
from memtend_engine.instructions.load import index_load, note_load
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.memory_edits import Hook, longest_hooks, rewording_hooks
from memtend_engine.text.index import format_hook
from memtend_engine.text.words import counted, utf16_length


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
