"""The customs of a store, such as its names and its archive folder, so that we judge it by them and write in them."""

import re
from typing import NamedTuple

from memtend_engine.harnesses.claude_code import AUTO_MEMORY
from memtend_engine.harnesses.names import MEMORY_FOLDER
from memtend_engine.memo import remembered
from memtend_engine.model import TYPES, Document, Role, Snapshot, Store, StoreKind, joined, relative
from memtend_engine.store.index_entries import pointers
from memtend_engine.text.index import Priority
from memtend_engine.text.words import slug

_SAMPLE = 300
TYPE_MEANINGS = {
    "user": "about you or your machine",
    "feedback": "a correction, with its why",
    "project": "the current frontier; it decays",
    "reference": "a stable recipe or gotcha",
}
STAR_MEANINGS = {
    None: "reference",
    Priority.FEEDBACK: "how to work",
    Priority.PREF: "a lasting preference",
    Priority.ACTIVE: "work in progress",
    Priority.FRONTIER: "the current frontier",
    Priority.READ_FIRST: "the recovery baseline",
}


class Habits(NamedTuple):
    nested_type: bool = True
    snake_case: bool = False
    type_prefix: bool = False
    house_style: bool = False
    """The index uses star priorities, and most names match their files."""

    def stem_for(self, title: str, kind: str) -> str:
        stem = slug(title, 6) or "note"
        if self.type_prefix and not stem.startswith(kind):
            stem = f"{kind}-{stem}"
        return stem.replace("-", "_") if self.snake_case else stem


@remembered
def _all_habits(snapshot: Snapshot) -> dict[Store, Habits]:
    starred = {
        p.index_path
        for p in pointers(snapshot)
        if p.line.priority and p.line.priority in p.line.text.replace("\xa0", " ")
    }
    return {
        store: _habits(snapshot.memories(store)[:_SAMPLE], store.index_path in starred)
        for store in snapshot.stores_of(StoreKind.FACTS)
    }


def _habits(memories: list[Document], starred: bool) -> Habits:
    half = len(memories) / 2
    types = [field for memory in memories if (field := memory.header.field("type"))]
    return Habits(
        nested_type=sum(field.parent is not None for field in types) >= len(types) / 2,
        snake_case=sum("_" in memory.stem and "-" not in memory.stem for memory in memories) > half,
        type_prefix=sum(memory.stem.startswith(TYPES) for memory in memories) > half,
        house_style=starred and sum(memory.header.get("name") == memory.stem for memory in memories) > half,
    )


def habits(snapshot: Snapshot, store: Store) -> Habits:
    return _all_habits(snapshot).get(store, Habits())


def auto_memory_store(snapshot: Snapshot) -> Store:
    """Claude Code's own store for the project, whether or not it exists yet."""
    return Store(snapshot.searched[0], StoreKind.FACTS, AUTO_MEMORY, "claude-code")


def main_store(snapshot: Snapshot) -> Store | None:
    """Where a new memory goes: the fullest store of facts that is not one subagent's own."""
    stores = [s for s in snapshot.stores_of(StoreKind.FACTS) if not s.read_only]
    focus = snapshot.project.focus
    return max(stores, key=lambda s: (s.path == focus, not s.is_subagent, len(snapshot.members(s))), default=None)


def shared_store(snapshot: Snapshot) -> Store:
    """The usual store inside the repository, whether or not it exists yet."""
    return Store(joined(snapshot.project.root, MEMORY_FOLDER), StoreKind.FACTS, MEMORY_FOLDER, "claude-code")


def wiki_of(snapshot: Snapshot) -> Store | None:
    return next((store for store in snapshot.stores_of(StoreKind.WIKI) if store.path.endswith("/wiki")), None)


ARCHIVE_FOLDER = "archive"
ARCHIVABLE = (Role.MEMORY, Role.PAGE, Role.NOTE)
ARCHIVE_NAMES = r"[._]?(?:archived?s?|old|retired|superseded|attic)"


def is_archive_folder(name: str) -> bool:
    return re.fullmatch(ARCHIVE_NAMES, name, re.IGNORECASE) is not None


@remembered
def is_put_away(document: Document) -> bool:
    """Whether it lies in an archive folder, and so can be restored. Its status may be ARCHIVED without that."""
    if document.folder == document.store.path or document.role not in ARCHIVABLE:
        return False
    return any(map(is_archive_folder, relative(document.path, document.store.path).split("/")[:-1]))
