"""The private copies of a project's files: those of its last review, and the later ones that the hook keeps."""

import os
from contextlib import suppress
from typing import NamedTuple

from memtend_engine.disk.state.files import project_state
from memtend_engine.disk.state.versioned import Damaged, StateFile
from memtend_engine.errors import Refusal
from memtend_engine.features.machine.outside_changes import Reviewed
from memtend_engine.model import Project

FORMAT_VERSION = 1


class ReviewCopy(NamedTuple):
    """`own_until` is the time of the latest operation of ours that `files` takes in."""

    files: dict[str, bytes]
    own_until: float
    begun: float = 0
    """When the hook made the copy, if no review had."""


def review_copy_path(project: Project) -> str:
    return os.path.join(project_state(project), "review-files")


def mark_path(project: Project) -> str:
    return os.path.join(project_state(project), "review.json")


def _review_copy_file(project: Project) -> StateFile:
    advice = "`memtend changes --reviewed` starts again from today's files"
    return StateFile(review_copy_path(project), FORMAT_VERSION, advice)


def later_copies_path(project: Project) -> str:
    return os.path.join(project_state(project), "hook-files")


def _load(file: StateFile) -> ReviewCopy | None:
    return file.load_packed(
        lambda stored, contents: ReviewCopy(
            {path: contents.read(length) for path, length in stored["lengths"].items()},
            float(stored["own_until"]),
            float(stored.get("begun", 0)),
        )
    )


def _save(file: StateFile, copy: ReviewCopy) -> None:
    lengths = {path: len(raw) for path, raw in copy.files.items()}
    file.save_packed({"own_until": copy.own_until, "begun": copy.begun, "lengths": lengths}, copy.files.values())


def load_review_copy(project: Project) -> ReviewCopy | None:
    return _load(_review_copy_file(project))


def save_review_copy(project: Project, reviewed: ReviewCopy) -> None:
    _save(_review_copy_file(project), reviewed)


def load_later_copies(project: Project) -> ReviewCopy | None:
    with suppress(Damaged):  # the review's own copy still serves, and the hook starts these again
        return _load(StateFile(later_copies_path(project), FORMAT_VERSION))
    return None


def save_later_copies(project: Project, copies: ReviewCopy) -> None:
    _save(StateFile(later_copies_path(project), FORMAT_VERSION), copies)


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
