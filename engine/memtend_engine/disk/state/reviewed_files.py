"""The private copy of a project's files from its last review."""

import json
import os
import zlib
from typing import NamedTuple

from memtend_engine.disk.reader import read_file
from memtend_engine.disk.state.files import project_state, write_private
from memtend_engine.errors import Refusal
from memtend_engine.features.machine.outside_changes import Reviewed
from memtend_engine.model.project import Project

FORMAT_VERSION = 1
_ANY_SIZE = 1 << 30


class Baseline(NamedTuple):
    """`own_until` is the time of the latest operation of ours that `files` takes in."""

    files: dict[str, bytes]
    own_until: float


class Damaged(Refusal):
    pass


def baseline_path(project: Project) -> str:
    return os.path.join(project_state(project), "review-files")


def mark_path(project: Project) -> str:
    return os.path.join(project_state(project), "review.json")


def is_there(path: str) -> bool:
    return os.path.lexists(path)


def load_baseline(project: Project) -> Baseline | None:
    path = baseline_path(project)
    if not os.path.lexists(path):
        return None
    try:
        head, _, contents = zlib.decompress(read_file(path, _ANY_SIZE)[0]).partition(b"\n")
        stored = json.loads(head)
        if stored["version"] > FORMAT_VERSION:
            raise Refusal(f"{path} was written by a newer memtend; upgrade to use it")
        files, at = {}, 0
        for name, length in stored["lengths"].items():
            files[name], at = contents[at : at + length], at + length
        return Baseline(files, float(stored["own_until"]))
    except (zlib.error, ValueError, KeyError, TypeError, AttributeError):
        raise Damaged(f"{path} is damaged; `memtend changes --reviewed` starts again from today's files") from None


def save_baseline(project: Project, baseline: Baseline) -> None:
    lengths = {path: len(raw) for path, raw in baseline.files.items()}
    head = json.dumps({"version": FORMAT_VERSION, "own_until": baseline.own_until, "lengths": lengths})
    _save(baseline_path(project), zlib.compress(b"".join([head.encode(), b"\n", *baseline.files.values()]), 1))


def load_mark(project: Project) -> Reviewed | None:
    try:
        stored = json.loads(read_file(mark_path(project), _ANY_SIZE)[0])
        if stored["version"] == FORMAT_VERSION:
            return Reviewed(float(stored["time"]), frozenset(stored["findings"]))
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    return None


def save_mark(project: Project, mark: Reviewed) -> None:
    stored = {"version": FORMAT_VERSION, "time": mark.time, "findings": sorted(mark.finding_ids)}
    _save(mark_path(project), json.dumps(stored).encode())


def _save(path: str, data: bytes) -> None:
    try:
        write_private(path, data)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}") from None
