"""The one place that says which file a link means."""

import unicodedata
from collections.abc import Iterator

from memtend_engine.formats.links import Link, unquote_target
from memtend_engine.formats.words import fold
from memtend_engine.memo import lazy, remembered
from memtend_engine.model.document import TYPES, Document, Role
from memtend_engine.model.paths import joined, relative
from memtend_engine.model.project import Project
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.model.store import Store

_TYPE_PREFIXES = tuple(f"{kind}-" for kind in TYPES)


def candidate_paths(project: Project, source: Document, link: Link) -> Iterator[str]:
    """Where a Markdown link may lead, likeliest first."""
    target = unquote_target(link.target)
    if target.startswith("~/"):
        yield joined(project.home, target[2:])
        return
    yield joined(source.folder, target)
    target = target.replace("\\", "/").partition("?")[0]
    for form in dict.fromkeys((target, *(unicodedata.normalize(f, target) for f in ("NFC", "NFD")))):
        yield joined(source.folder, form)
        yield joined(project.root, form.lstrip("/"))
    if source.link:
        yield joined(source.real.rpartition("/")[0], target)


class _Names:
    """The names that one store's files answer to. Looser tables are built only when needed."""

    def __init__(self, documents: list[Document]) -> None:
        self._documents = documents
        self._stems = {document.stem: document.path for document in reversed(documents)}

    def find(self, name: str) -> str | None:
        name = name.removesuffix(".md")
        if path := self._stems.get(name) or self._declared.get(name):
            return path
        folded = fold(name)
        return self._folded.get(folded) or self._unprefixed.get(_without_type(folded))

    @lazy
    def _declared(self) -> dict[str, str]:
        names = {}
        for document in reversed(self._documents):
            inside = relative(document.path, document.store.path).removesuffix(".md")
            for name in (*document.header.get_list("aliases"), document.name, inside):
                names[name] = document.path
        return names

    @lazy
    def _folded(self) -> dict[str, str]:
        return {fold(name): path for name, path in (*self._declared.items(), *self._stems.items()) if fold(name)}

    @lazy
    def _unprefixed(self) -> dict[str, str]:
        return {_without_type(name): path for name, path in self._folded.items()}


def _without_type(folded: str) -> str:
    return folded.partition("-")[2] if folded.startswith(_TYPE_PREFIXES) else folded


class Resolver:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._names: dict[Store, _Names] = {}

    def resolve(self, source: Document, link: Link) -> str | None:
        """The path that `link` leads to, which need not be a document; None if it leads nowhere."""
        snapshot = self._snapshot
        if link.kind == "markdown":
            for path in candidate_paths(snapshot.project, source, link):
                if snapshot.exists(path):
                    return snapshot.aliases.get(path, path)
            return None
        return self.find_name(source.store, link.target)

    def find_name(self, store: Store, name: str) -> str | None:
        """A store's own files come first, then the project's other stores."""
        for other in (store, *self._snapshot.stores):
            if other not in self._names:
                self._names[other] = _Names(self._snapshot.members(other))
            if path := self._names[other].find(name):
                return path
        return None


@remembered
def resolver(snapshot: Snapshot) -> Resolver:
    return Resolver(snapshot)


@remembered
def cited_by(snapshot: Snapshot) -> dict[str, list[str]]:
    """For each file, the other files that link to it. An index is a list, not a citation."""
    resolve = resolver(snapshot).resolve
    citers: dict[str, list[str]] = {}
    for document in snapshot.documents.values():
        if document.links and document.role is not Role.INDEX:
            for target in {resolve(document, link) for link in document.links}:
                if target and target != document.path:
                    citers.setdefault(target, []).append(document.path)
    return citers
