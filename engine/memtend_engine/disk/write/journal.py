"""The history on disk: for each operation, a small record and the bytes before and after."""

import json
import os
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from memtend_engine.disk.state.files import project_state, remove_files, write_private
from memtend_engine.errors import Refusal
from memtend_engine.model.plan import Change, Operation
from memtend_engine.model.project import Project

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
        path = self._path(number, "json")
        try:
            with open(path, "rb") as file:
                stored = json.load(file)
            if stored["version"] > FORMAT_VERSION:
                raise Refusal(f"{path} was written by a newer memtend; upgrade to use this history")
            return _parsed(number, stored)
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            return None

    def save(self, record: Record) -> None:
        stored = {"version": FORMAT_VERSION, **record.operation._asdict(), "status": record.status}
        stored.update(token=record.token, folders=record.folders, targets=record.targets)
        write_private(self._path(record.operation.id, "json"), json.dumps(stored, indent=1).encode())

    def mark(self, record: Record, status: Status) -> Record:
        record = replace(record, status=status)
        self.save(record)
        return record

    def save_changes(self, number: int, changes: list[Change]) -> None:
        """One line of JSON, with lengths in place of the bytes, and then the bytes."""
        described = [
            {**change._asdict(), "before": _length(change.before), "after": _length(change.after)} for change in changes
        ]
        contents = [raw for change in changes for raw in (change.before, change.after) if raw]
        data = b"".join([json.dumps(described).encode(), b"\n", *contents])
        write_private(self._path(number, "data"), zlib.compress(data, 1))

    def changes(self, number: int) -> list[Change]:
        path = self._path(number, "data")
        try:
            with open(path, "rb") as file:
                head, _, contents = zlib.decompress(file.read()).partition(b"\n")
            changes, at = [], 0
            for described in json.loads(head):
                for side in ("before", "after"):
                    if (length := described[side]) is not None:
                        described[side], at = contents[at : at + length], at + length
                changes.append(Change(**described))
        except (OSError, zlib.error, ValueError, KeyError, TypeError):
            raise Refusal(f"The history of #{number} is missing or damaged ({path})") from None
        return changes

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

    def purge(self, unwanted: Callable[[list[Change]], bool]) -> list[Operation]:
        """Forget the operations whose contents are `unwanted`, or can no longer be read."""
        dropped = []
        for operation in self.operations():
            try:
                drop = unwanted(self.changes(operation.id))
            except Refusal:
                drop = True
            if drop:
                self.drop(operation.id)
                dropped.append(operation)
        # A crash can leave contents that no record names.
        kept = {self._path(operation.id, suffix) for operation in self.operations() for suffix in ("json", "data")}
        remove_files(self.folder, but=kept)
        return dropped


def _parsed(number: int, stored: dict[str, Any]) -> Record | None:
    paths, folders, targets = tuple(stored["paths"]), tuple(stored["folders"]), dict(stored.get("targets", {}))
    texts = (stored["title"], stored["token"], *paths, *folders, *targets.values())
    if stored["status"] not in get_args(Status) or not all(isinstance(text, str) for text in texts):
        return None
    operation = Operation(number, stored["title"], float(stored["time"]), paths, stored["undoes"], stored["redoes"])
    return Record(operation, stored["status"], stored["token"], folders, targets)


def _length(raw: bytes | None) -> int | None:
    return None if raw is None else len(raw)
