"""Everything that was read, at one moment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import wraps
from typing import TypeVar

from memtend_engine.errors import Refusal
from memtend_engine.memo import lazy, remembered
from memtend_engine.model.dismissals import Dismissals
from memtend_engine.model.document import Document, Role, role_in
from memtend_engine.model.project import Project, is_within
from memtend_engine.model.settings import Settings
from memtend_engine.model.store import Store, StoreKind

Evidence = TypeVar("Evidence")
Value = TypeVar("Value")
Progress = Callable[[str, int, int], None]
"""Called with what is being done, and how much of how much. It may raise to stop the work."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    project: Project
    settings: Settings
    now: float
    stores: tuple[Store, ...]
    documents: Mapping[str, Document]
    dismissals: Dismissals
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Other names of a document, such as a CLAUDE.md that is a symlink to AGENTS.md."""
    present: frozenset[str] = frozenset()
    """Link targets that exist but are not documents."""
    searched: tuple[str, ...] = ()
    gathered: Mapping[type, object] = field(default_factory=dict)
    complete: bool = True
    """False until the slow evidence, such as git history, is in."""

    def evidence(self, kind: type[Evidence]) -> Evidence | None:
        """What was gathered of this kind, or None if it has not been gathered or there was nothing."""
        value = self.gathered.get(kind)
        return value if isinstance(value, kind) else None

    @property
    def as_read(self) -> "Snapshot":
        """The same without the slow evidence. What is worked out from this is shared by both stages of a scan."""
        earlier: Snapshot = self.__dict__.get("_as_read", self)
        return earlier

    def informed(self, gathered: Mapping[type, object], *, complete: bool = False) -> "Snapshot":
        """With some of the slow evidence, or all of it."""
        informed = replace(self, gathered={**self.gathered, **gathered}, complete=complete)
        vars(informed)["_as_read"] = self.as_read
        return informed

    @property
    def today(self) -> date:
        return date.fromtimestamp(self.now)

    def find(self, path: str) -> Document | None:
        return self.documents.get(path) or self.documents.get(self.aliases.get(path, ""))

    def require(self, path: str) -> Document:
        if document := self.find(path):
            return document
        raise Refusal(f"{self.project.short(path)} is not a file in any of this project's stores")

    def exists(self, path: str) -> bool:
        return path in self.documents or path in self.present or self.aliases.get(path, "") in self.documents

    def with_role(self, *roles: Role) -> list[Document]:
        """The readable documents that have one of `roles`."""
        return [document for role in roles for document in self._by_role.get(role, ())]

    def members(self, store: Store) -> list[Document]:
        return self._by_store.get(store, [])

    def memories(self, store: Store) -> list[Document]:
        return [d for d in self.members(store) if d.role is not Role.INDEX and not d.problem]

    def index_of(self, store: Store) -> Document | None:
        return self.find(store.index_path) if store.kind is StoreKind.FACTS else None

    def indexes_of(self, store: Store) -> list[Document]:
        """The index, and then its topic pages."""
        return sorted((d for d in self.with_role(Role.INDEX) if d.store == store), key=lambda d: d.is_topic_page)

    def stores_of(self, kind: StoreKind) -> list[Store]:
        return [store for store in self.stores if store.kind is kind]

    def with_documents(self, changed: Mapping[str, Document | None]) -> "Snapshot":
        """The snapshot as it would be after a plan; None removes a document."""
        documents = {**self.documents, **{path: d for path, d in changed.items() if d is not None}}
        for path in (path for path, d in changed.items() if d is None):
            documents.pop(path, None)
        stores = dict.fromkeys([*self.stores, *(d.store for d in changed.values() if d and not d.store.is_inherited)])
        new = replace(self, documents=documents, stores=tuple(stores))
        # A bulk fix asks for them after each edit.
        kept = (d for d in self.behind_links if d.path not in changed)
        vars(new)["behind_links"] = [*kept, *(d for d in changed.values() if d and d.real != d.path)]
        return new

    @lazy
    def behind_links(self) -> list[Document]:
        """The documents that a symlink leads to."""
        return [d for d in self.documents.values() if d.real != d.path]

    @lazy
    def known_secrets(self) -> frozenset[str]:
        """The passwords that some file repeats without a label. A diff, which is made from bytes, must mask them."""
        return frozenset(value for document in self.documents.values() for value in document.known_secrets)

    @lazy
    def _by_role(self) -> dict[Role, list[Document]]:
        groups: dict[Role, list[Document]] = {}
        for document in self.documents.values():
            if not document.problem:
                groups.setdefault(document.role, []).append(document)
        return groups

    @lazy
    def _by_store(self) -> dict[Store, list[Document]]:
        groups: dict[Store, list[Document]] = {}
        for document in self.documents.values():
            groups.setdefault(document.store, []).append(document)
        return groups

    def new_document(self, path: str, raw: bytes) -> Document:
        """What a file that does not exist would be, by the store that it would lie in."""
        holders = [store for store in self.stores if is_within(path, store.path)]
        folder = path.rpartition("/")[0]
        alone = Store(folder, StoreKind.NOTES, self.project.short(folder))
        store = max(holders, key=lambda store: len(store.path), default=alone)
        return Document(path, raw, role_in(store, path), store, path, self.now)


def from_the_files(compute: Callable[[Snapshot], Value]) -> Callable[[Snapshot], Value]:
    """As `remembered`, for what the slow evidence has no bearing on."""
    lookup = remembered(compute)
    return wraps(compute)(lambda snapshot: lookup(snapshot.as_read))
