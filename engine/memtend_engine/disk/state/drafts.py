"""Unsaved text from the editor, kept so that a dropped connection loses nothing."""

import os
from contextlib import suppress
from typing import Any

from memtend_engine.disk.state.files import project_state
from memtend_engine.disk.state.versioned import StateFile
from memtend_engine.errors import Refusal
from memtend_engine.model import Project
from memtend_engine.model.document import Draft
from memtend_engine.model.finding import digest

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

    def load(self) -> dict[str, Draft]:
        """A draft that cannot be read stays on disk, and does not hide the others."""
        drafts = {}
        with suppress(OSError):
            for name in sorted(name for name in os.listdir(self._folder) if name.endswith(".json")):
                file = StateFile(os.path.join(self._folder, name), FORMAT_VERSION)
                with suppress(Refusal):
                    if draft := file.load(_parsed):
                        drafts[draft.path] = draft
        return drafts

    def save(self, draft: Draft) -> None:
        StateFile(self._path(draft.path), FORMAT_VERSION).save(draft._asdict(), durable=False)

    def discard(self, path: str) -> None:
        with suppress(OSError):
            os.unlink(self._path(path))
