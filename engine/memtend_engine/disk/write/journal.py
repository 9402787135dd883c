"""The history on disk: for each operation, a small record and the bytes before and after."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any, Literal, get_args

from memtend_engine.disk.state.files import (
    DAMAGE,
    Damaged,
    StateFile,
    packed,
    project_state,
    remove_files,
    unpacked,
    write_private,
)
from memtend_engine.errors import Refusal
from memtend_engine.model import Project
from memtend_engine.plans import Change, Operation

FORMAT_VERSION = 1
MOST_OPERATIONS = 500
MOST_BYTES = 100_000_000

Status = Literal["planned", "writing", "done"]


@dataclass(frozen=True)
class Record:
    """`folders` are those that the operation created. `token` names its temporary files."""

    operation: Operation
    status: Status
    token: str
    folders: tuple[str, ...] = ()
    targets: Mapping[str, str] = field(default_factory=dict)
    """Where the paths that went through a symlink led."""
    attributes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """The extended attributes of the files that it deleted."""


class Journal:
    """In a stored change, `mtime` and `mode` are the file's from before the operation."""

    def __init__(self, project: Project) -> None:
        self.folder = os.path.join(project_state(project), "history")

    def _path(self, number: int, suffix: str) -> str:
        return os.path.join(self.folder, f"{number:06}.{suffix}")

    def _numbers(self, suffix: str = ".json") -> list[int]:
        try:
            names = os.listdir(self.folder)
        except OSError:
            return []
        stems = [name.removesuffix(suffix) for name in names if name.endswith(suffix)]
        return sorted(int(stem) for stem in stems if stem.isascii() and stem.isdigit())

    def next_id(self) -> int:
        return max(self._numbers(), default=0) + 1

    def records(self) -> list[Record]:
        return [record for number in self._numbers() if (record := self.record(number))]

    def operations(self) -> list[Operation]:
        return [record.operation for record in self.records() if record.status == "done"]

    def cut_short(self) -> Record | None:
        """Every write first deals with an unfinished operation, so only the latest can be one."""
        last = self.record(self.next_id() - 1)
        return last if last and last.status != "done" else None

    def record(self, number: int) -> Record | None:
        try:
            return StateFile(self._path(number, "json"), FORMAT_VERSION).load(partial(_parsed, number))
        except Damaged:
            return None

    def save(self, record: Record) -> None:
        stored = {**record.operation._asdict(), "status": record.status, "token": record.token}
        file = StateFile(self._path(record.operation.id, "json"), FORMAT_VERSION)
        file.save({**stored, "folders": record.folders, "targets": record.targets, "attributes": record.attributes})

    def mark(self, record: Record, status: Status) -> Record:
        record = replace(record, status=status)
        self.save(record)
        return record

    def save_changes(self, number: int, changes: list[Change]) -> None:
        """With lengths in place of the bytes, which follow. The record holds the format's version."""
        described = [
            {**change._asdict(), "before": _length(change.before), "after": _length(change.after)} for change in changes
        ]
        contents = [raw for change in changes for raw in (change.before, change.after) if raw]
        write_private(self._path(number, "data"), packed(described, contents))

    def changes(self, number: int) -> list[Change]:
        path = self._path(number, "data")
        try:
            with open(path, "rb") as file:
                described, contents = unpacked(file.read())
            for change in described:
                for side in ("before", "after"):
                    change[side] = None if change[side] is None else contents.read(change[side])
            return [_checked(Change(**change)) for change in described]
        except DAMAGE:
            raise Refusal(f"The history of #{number} is missing or damaged ({path})") from None

    def drop(self, number: int) -> None:
        for suffix in ("json", "data"):
            with suppress(FileNotFoundError):
                os.unlink(self._path(number, suffix))

    def trim(self) -> None:
        """Forget the oldest operations past either bound. The latest always stays."""
        numbers = self._numbers(".data")
        size = 0
        with suppress(OSError):
            for age, number in enumerate(reversed(numbers)):
                size += os.path.getsize(self._path(number, "data"))
                if age and (age >= MOST_OPERATIONS or size > MOST_BYTES):
                    self.drop(number)
            for name in os.listdir(self.folder):
                if name.endswith(".tmp"):
                    os.unlink(os.path.join(self.folder, name))

    def holding(self, unwanted: Callable[[list[Change]], bool]) -> list[Operation]:
        """The operations whose contents are `unwanted`, or can no longer be read."""
        found = []
        for operation in self.operations():
            try:
                is_unwanted = unwanted(self.changes(operation.id))
            except Refusal:
                is_unwanted = True
            if is_unwanted:
                found.append(operation)
        return found

    def purge(self, unwanted: Callable[[list[Change]], bool]) -> list[Operation]:
        dropped = self.holding(unwanted)
        for operation in dropped:
            self.drop(operation.id)
        # A crash can leave contents that no record names.
        kept = {self._path(operation.id, suffix) for operation in self.operations() for suffix in ("json", "data")}
        remove_files(self.folder, but=kept)
        return dropped


def _parsed(number: int, stored: dict[str, Any]) -> Record | None:
    paths, folders, targets = tuple(stored["paths"]), tuple(stored["folders"]), dict(stored.get("targets", {}))
    attributes = {path: dict(own) for path, own in dict(stored.get("attributes", {})).items()}
    values = (text for own in attributes.values() for pair in own.items() for text in pair)
    texts = (stored["title"], stored["token"], *paths, *folders, *targets.values(), *values)
    if stored["status"] not in get_args(Status) or not all(isinstance(text, str) for text in texts):
        return None
    if not all(isinstance(stored[link], int | None) for link in ("undoes", "redoes")):
        return None
    operation = Operation(number, stored["title"], _moment(stored["time"]), paths, stored["undoes"], stored["redoes"])
    return Record(operation, stored["status"], stored["token"], folders, targets, attributes)


def _checked(change: Change) -> Change:
    """Fails as a parser does on a change that we cannot have written."""
    if not change.path.startswith("/") or b"\0" in b"".join(map(os.fsencode, (change.path, change.link or ""))):
        raise ValueError(change.path)
    if not isinstance(change.moved_from, str | None) or not isinstance(change.mode, int | None):
        raise TypeError(change.path)
    return change if change.mtime is None else change._replace(mtime=_moment(change.mtime))


def _moment(stored: Any) -> float:
    """Fails on a time that no calendar has."""
    datetime.fromtimestamp(stored)
    return float(stored)


def _length(raw: bytes | None) -> int | None:
    return None if raw is None else len(raw)
