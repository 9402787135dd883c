"""Unsaved text from the editor, kept so that a dropped connection loses nothing."""

import os
from contextlib import suppress
from typing import Any

from memtend_engine.disk.state.files import StateFile, project_state
from memtend_engine.errors import Refusal
from memtend_engine.model import Project
from memtend_engine.model.document import Draft
from memtend_engine.text.words import digest

FORMAT_VERSION = 1


def _parsed(stored: dict[str, Any]) -> Draft:
    draft = Draft(stored["path"], stored["opened"], stored["text"])
    if not (isinstance(draft.path, str) and isinstance(draft.opened, str | None) and isinstance(draft.text, str)):
        raise TypeError("a draft holds only text")
    return draft


class Drafts:
    def __init__(self, project: Project) -> None:
        self._folder = os.path.join(project_state(project), "drafts")

    def _path(self, path: str) -> str:
        return os.path.join(self._folder, f"{digest(path)}.json")

    def _read(self) -> dict[str, Draft | None]:
        """By the file that holds it."""
        drafts: dict[str, Draft | None] = {}
        with suppress(OSError):
            for name in sorted(name for name in os.listdir(self._folder) if name.endswith(".json")):
                file = StateFile(os.path.join(self._folder, name), FORMAT_VERSION)
                drafts[file.path] = None
                with suppress(Refusal):
                    drafts[file.path] = file.load(_parsed)
        return drafts

    def load(self) -> dict[str, Draft]:
        """A draft that cannot be read stays on disk, and does not hide the others."""
        return {draft.path: draft for draft in self._read().values() if draft}

    def unreadable(self) -> list[str]:
        return [path for path, draft in self._read().items() if draft is None]

    def save(self, draft: Draft) -> None:
        StateFile(self._path(draft.path), FORMAT_VERSION).save(draft._asdict(), durable=False)

    def discard(self, path: str) -> None:
        with suppress(OSError):
            os.unlink(self._path(path))
