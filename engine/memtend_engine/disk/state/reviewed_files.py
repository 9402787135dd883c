"""The private copies of a project's files: those of its last review, and the later ones that the hook keeps."""

import os
from contextlib import AbstractContextManager, suppress
from io import BytesIO
from typing import Any, NamedTuple

from memtend_engine.disk.state.files import StateFile, locked, project_state
from memtend_engine.errors import Refusal
from memtend_engine.model import Project
from memtend_engine.model.evidence import Reviewed

FORMAT_VERSION = 1


class ReviewCopy(NamedTuple):
    """`own_until` is the time of the latest operation of ours that `files` takes in."""

    files: dict[str, bytes]
    own_until: float
    begun: float = 0
    """When the hook made the copy, if no review had."""
    overwritten: tuple[tuple[str, bytes], ...] = ()
    """Paths with texts that the hook saw replaced by others, oldest first."""


def copies_lock(project: Project) -> AbstractContextManager[None]:
    """Apart from the write lock, which any project's memtend may hold for long. Take that one first."""
    return locked(project_state(project), "copies.lock")


def mark_path(project: Project) -> str:
    return os.path.join(project_state(project), "review.json")


def copy_files(project: Project) -> tuple[StateFile, StateFile]:
    """The review's and the hook's."""
    folder, advice = project_state(project), "`memtend changes --reviewed` starts again from today's files"
    review = StateFile(os.path.join(folder, "review-files"), FORMAT_VERSION, advice)
    return review, StateFile(os.path.join(folder, "hook-files"), FORMAT_VERSION)


def _parsed(stored: dict[str, Any], contents: BytesIO) -> ReviewCopy:
    files = {path: contents.read(length) for path, length in stored["lengths"].items()}
    overwritten = tuple((str(path), contents.read(length)) for path, length in stored.get("overwritten", ()))
    return ReviewCopy(files, float(stored["own_until"]), float(stored.get("begun", 0)), overwritten)


def load_copy(file: StateFile) -> ReviewCopy | None:
    return file.load_packed(_parsed)


def save_copy(file: StateFile, copy: ReviewCopy) -> None:
    fields = {
        "own_until": copy.own_until,
        "begun": copy.begun,
        "lengths": {path: len(raw) for path, raw in copy.files.items()},
        "overwritten": [(path, len(raw)) for path, raw in copy.overwritten],
    }
    file.save_packed(fields, [*copy.files.values(), *(raw for _, raw in copy.overwritten)])


def load_mark(project: Project) -> Reviewed | None:
    with suppress(Refusal):  # an audit goes on without knowing which findings are new
        file = StateFile(mark_path(project), FORMAT_VERSION)
        return file.load(
            lambda stored: Reviewed(float(stored["time"]), frozenset(stored["findings"]), "visit" in stored)
        )
    return None


def save_mark(project: Project, mark: Reviewed) -> None:
    stored = {"time": mark.time, "findings": sorted(mark.finding_ids)}
    StateFile(mark_path(project), FORMAT_VERSION).save({**stored, "visit": True} if mark.is_first_visit else stored)
