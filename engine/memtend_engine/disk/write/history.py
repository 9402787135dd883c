"""A project's operations: writing them, undoing and redoing them, and forgetting them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from memtend_engine.disk.state.files import Unwritable, project_cache, remove_files, write_lock
from memtend_engine.disk.write.apply import ChangedSince, apply_plan, invert_all, remove_empty_folders, roll_back
from memtend_engine.disk.write.files import found_at, target_of
from memtend_engine.disk.write.journal import Journal, Record
from memtend_engine.errors import Refusal, StalePlan
from memtend_engine.model import Project
from memtend_engine.plans import Change, Operation, Plan
from memtend_engine.plans.plan import stacks
from memtend_engine.text.encoding import readings
from memtend_engine.text.secrets import find_secrets

_ATTEMPTS = 8


class Reversal(NamedTuple):
    """There is no operation after a dry run, or where one that was cut short was rolled back."""

    plan: Plan
    operation: Operation | None


class History:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._journal = Journal(project)

    def operations(self) -> list[Operation]:
        """Oldest first."""
        return self._journal.operations()

    def cut_short(self) -> Operation | None:
        record = self._journal.cut_short()
        return record.operation if record else None

    def plan_of(self, operation: Operation) -> Plan:
        """What an operation did."""
        return Plan(operation.title, tuple(self._journal.changes(operation.id)))

    @contextmanager
    def writing(self) -> Iterator[Plan | None]:
        """Hold the write lock, having first rolled back any operation that was cut short."""
        with write_lock(self._project):
            record = self._journal.cut_short()
            yield self._roll_back(record) if record else None

    def _roll_back(self, record: Record) -> Plan:
        number, title, _, paths, *_ = record.operation
        try:
            self._journal.changes(number)
        except Refusal as damage:
            # Nothing will bring it back, and keeping the record would bar every later write.
            self._journal.drop(number)
            names = ", ".join(map(self._project.short, paths))
            raise Refusal(f"“{title}” was cut short. {damage}, so check these by hand: {names}") from None
        try:
            notes = roll_back(self._journal, record)
        except (OSError, Unwritable) as error:
            raise Refusal(f"“{title}” was cut short, and cannot be rolled back: {error}") from None
        return Plan(f"Roll back “{title}”, which was cut short", (), tuple(notes))

    def write(self, plan: Plan) -> Operation:
        """Only inside `writing`, and only after the guards."""
        return apply_plan(self._journal, plan)

    def undo(self, number: int | None = None, *, dry_run: bool = False) -> Reversal:
        """Invert the latest operation in force, or the one numbered, keeping what was written since."""
        return self._reverse(number, redo=False, dry_run=dry_run)

    def redo(self, *, dry_run: bool = False) -> Reversal:
        return self._reverse(None, redo=True, dry_run=dry_run)

    def _reverse(self, number: int | None, *, redo: bool, dry_run: bool) -> Reversal:
        if dry_run:
            if not redo and (unfinished := self.cut_short()):
                return Reversal(Plan(f"Roll back “{unfinished.title}”, which was cut short", ()), None)
            return Reversal(self._inverse(self._choose(number, redo), redo), None)
        with self.writing() as rolled_back:
            if rolled_back and not redo and number is None:
                return Reversal(rolled_back, None)
            target = self._choose(number, redo)
            attempts_left = _ATTEMPTS
            while True:
                plan = self._inverse(target, redo)
                try:
                    link = {"redoes" if redo else "undoes": target.id}
                    operation = apply_plan(self._journal, plan, **link)
                    break
                except StalePlan:
                    attempts_left -= 1
                    if not attempts_left:
                        raise
            if record := self._journal.record(target.id):
                remove_empty_folders(record)
            return Reversal(plan, operation)

    def _choose(self, number: int | None, redo: bool) -> Operation:
        in_force, undos = stacks(self.operations())
        candidates = undos if redo else in_force
        if number is not None:
            candidates = [operation for operation in candidates if operation.id == number]
            if not candidates:
                raise Refusal(f"There is no operation #{number} still in force")
        if not candidates:
            raise Refusal(f"Nothing to {'redo' if redo else 'undo'} in {self._project.name}")
        return candidates[-1]

    def _inverse(self, target: Operation, redo: bool) -> Plan:
        verb = "Redo" if redo else "Undo"
        title = target.title.removeprefix("Undo: ").removeprefix("Redo: ")
        changes = self._journal.changes(target.id)
        try:
            inverse = invert_all(changes, found_at(changes))
            record = self._journal.record(target.id)
            for change in inverse:
                _require_as_it_was(change, record.targets.get(change.path, change.path) if record else change.path)
        except ChangedSince as overlap:
            name = self._project.short(overlap.path)
            raise Refusal(f"Cannot {verb.lower()} #{target.id} ({title}): {name} {overlap.what}") from None
        return Plan(f"{verb}: {title}", tuple(inverse))

    def purge(self, *, everything: bool = False, dry_run: bool = False) -> list[Operation]:
        """Forget each operation that holds a secret, or all of them. They can no longer be undone."""

        def unwanted(changes: list[Change]) -> bool:
            return everything or any(map(_holds_secret, changes))

        if dry_run:
            return self._journal.holding(unwanted)
        with self.writing():
            remove_files(project_cache(self._project))
            return self._journal.purge(unwanted)


def _require_as_it_was(change: Change, target_then: str) -> None:
    """The guards passed the operation, not what has become of its files since."""
    target = target_of(change)
    if target not in (change.path, target_then):
        raise ChangedSince(change.path, f"now leads to {target}")
    if change.before is not None and not change.link and not os.stat(target).st_mode & 0o222:
        raise ChangedSince(change.path, "has been made read-only since")


def _holds_secret(change: Change) -> bool:
    return any(find_secrets(text) for raw in (change.before, change.after) if raw for text in readings(raw).values())
