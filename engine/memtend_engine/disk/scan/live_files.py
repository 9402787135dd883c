"""The disk as a harness's loader sees it, with a record of what was asked for."""

import os
from collections.abc import Callable

from memtend_engine.disk.reader import DiskReader
from memtend_engine.model import Document, Project, Role, Store, StoreKind, is_within


def system_root(project: Project) -> str:
    """A home in the temporary folder, such as the demo's, is a machine of its own."""
    temporary = {os.path.realpath(folder) for folder in (project.environment.get("TMPDIR") or "/tmp", "/tmp")}
    return project.home if any(is_within(project.home, folder) for folder in temporary) else "/"


class LiveFiles:
    def __init__(
        self, project: Project, reader: DiskReader, known: Callable[[str], Document | None] = lambda _: None
    ) -> None:
        self.system_root = system_root(project)
        self.documents: dict[str, Document] = {}
        self.missing: set[str] = set()
        self.listings: dict[tuple[str, str], list[str]] = {}
        self._reader, self._known = reader, known
        self._store = Store(project.root, StoreKind.INSTRUCTIONS, "instructions")

    def read(self, path: str) -> Document | None:
        if document := self._known(path):
            self.missing.add(path)
            return document
        if path not in self.documents and path not in self.missing and not os.path.isdir(path):
            if self._reader.watch(path):
                self.documents[path] = self._reader.document(path, Role.INSTRUCTIONS, self._store)
            else:
                self.missing.add(path)
        return self.documents.get(path)

    def is_missing(self, path: str) -> bool:
        return path in self.missing

    def glob(self, folder: str, pattern: str) -> list[str]:
        if (folder, pattern) not in self.listings:
            self.listings[folder, pattern] = sorted(self._reader.glob(folder, pattern))
        return self.listings[folder, pattern]
