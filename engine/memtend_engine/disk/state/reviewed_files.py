"""The private copy of a project's files from its last review."""

import os
from contextlib import suppress
from typing import NamedTuple

from memtend_engine.disk.state.files import project_state
from memtend_engine.disk.state.versioned import StateFile
from memtend_engine.errors import Refusal
from memtend_engine.features.machine.outside_changes import Reviewed
from memtend_engine.model import Project

FORMAT_VERSION = 1


class Baseline(NamedTuple):
    """`own_until` is the time of the latest operation of ours that `files` takes in."""

    files: dict[str, bytes]
    own_until: float


def baseline_path(project: Project) -> str:
    return os.path.join(project_state(project), "review-files")


def mark_path(project: Project) -> str:
    return os.path.join(project_state(project), "review.json")


def _baseline_file(project: Project) -> StateFile:
    advice = "`memtend changes --reviewed` starts again from today's files"
    return StateFile(baseline_path(project), FORMAT_VERSION, advice)


def load_baseline(project: Project) -> Baseline | None:
    return _baseline_file(project).load_packed(
        lambda stored, contents: Baseline(
            {path: contents.read(length) for path, length in stored["lengths"].items()}, float(stored["own_until"])
        )
    )


def save_baseline(project: Project, baseline: Baseline) -> None:
    lengths = {path: len(raw) for path, raw in baseline.files.items()}
    _baseline_file(project).save_packed({"own_until": baseline.own_until, "lengths": lengths}, baseline.files.values())


def load_mark(project: Project) -> Reviewed | None:
    with suppress(Refusal):  # an audit goes on without knowing which findings are new
        file = StateFile(mark_path(project), FORMAT_VERSION)
        return file.load(lambda stored: Reviewed(float(stored["time"]), frozenset(stored["findings"])))
    return None


def save_mark(project: Project, mark: Reviewed) -> None:
    StateFile(mark_path(project), FORMAT_VERSION).save({"time": mark.time, "findings": sorted(mark.finding_ids)})
