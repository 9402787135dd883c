"""What installing into a harness needs from the disk: its files, the PATH, and whether the app has offered it."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress

from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.state.files import StateFile
from memtend_engine.errors import Refusal
from memtend_engine.harnesses.names import SKILL_MD
from memtend_engine.model import Document, Project, Role, Store, StoreKind
from memtend_engine.plans import Change

FORMAT_VERSION = 1


def settings_store(path: str) -> Store:
    """Like inherited instructions, a harness's own files are no part of what is audited."""
    return Store(os.path.dirname(path), StoreKind.INSTRUCTIONS, "settings", read_only=True)


def read_harness_file(path: str) -> Document | None:
    return DiskReader().document(path, Role.AUTOMATION, settings_store(path)) if os.path.lexists(path) else None


def remove_emptied_skill_folders(changes: Iterable[Change]) -> None:
    """A plan holds only files, so the folders of our skill are removed after it."""
    for change in changes:
        if change.after is None and change.path.endswith(f"/skills/memtend/{SKILL_MD}"):
            with suppress(OSError):
                os.rmdir(folder := os.path.dirname(change.path))
                os.rmdir(os.path.dirname(folder))


def is_on_path(project: Project) -> bool:
    return shutil.which("memtend", path=project.environment.get("PATH")) is not None


def _offer_file(project: Project) -> StateFile:
    return StateFile(f"{project.state_folder}/hooks-offered.json", FORMAT_VERSION)


def was_offered(project: Project) -> bool:
    return os.path.lexists(_offer_file(project).path)


def note_offer(project: Project) -> None:
    with suppress(Refusal):
        _offer_file(project).save({}, durable=False)
