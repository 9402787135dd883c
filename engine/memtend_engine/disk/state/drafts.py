"""Unsaved text from the editor, kept so that a dropped connection loses nothing."""

import json
import os
from contextlib import suppress

from memtend_engine.disk.reader import read_file
from memtend_engine.disk.state.files import project_state, write_private
from memtend_engine.errors import Refusal
from memtend_engine.model.document import Draft
from memtend_engine.model.finding import digest
from memtend_engine.model.project import Project

FORMAT_VERSION = 1
_LARGEST = 100_000_000


class Drafts:
    def __init__(self, project: Project) -> None:
        self._folder = os.path.join(project_state(project), "drafts")

    def _path(self, path: str) -> str:
        return os.path.join(self._folder, f"{digest(path)}.json")

    def load(self) -> dict[str, Draft]:
        drafts = {}
        with suppress(OSError):
            for name in sorted(os.listdir(self._folder)):
                with suppress(ValueError, KeyError, TypeError):
                    stored = json.loads(read_file(os.path.join(self._folder, name), _LARGEST)[0])
                    if name.endswith(".json") and stored["version"] == FORMAT_VERSION:
                        drafts[stored["path"]] = Draft(stored["path"], stored["opened"], stored["text"])
        return drafts

    def save(self, draft: Draft) -> None:
        data = json.dumps({"version": FORMAT_VERSION, **draft._asdict()}).encode()
        try:
            write_private(self._path(draft.path), data, durable=False)
        except OSError as error:
            raise Refusal(f"The draft cannot be kept in {self._folder}: {error.strerror}") from None

    def discard(self, path: str) -> None:
        with suppress(OSError):
            os.unlink(self._path(path))
