"""Writing a plan as one operation, all of it or none, and inverting past changes. The caller holds the write lock."""

import os
import signal
import stat
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from memtend_engine.disk.state.files import Unwritable, make_private_folder, sync_folder
from memtend_engine.disk.write.files import (
    Attributes,
    attributes_of,
    commit,
    current_bytes,
    found_at,
    is_torn,
    keep_beside,
    stage,
    stale,
    target_of,
)
from memtend_engine.disk.write.journal import Journal, Record
from memtend_engine.errors import Refusal
from memtend_engine.plans import Change, Operation, Plan
from memtend_engine.text.encoding import merge_bytes
from memtend_engine.text.secrets import shown


class ChangedSince(Refusal):
    def __init__(self, path: str, what: str) -> None:
        super().__init__(f"{path} {what}")
        self.path, self.what = path, what


def invert_all(changes: Sequence[Change], current: Mapping[str, bytes | None]) -> list[Change]:
    """Each change's `mtime` and `mode` are the file's from before the change."""
    moves = {c.moved_from: c for c in changes if c.moved_from and not c.link}
    inverse = []
    for change in changes:
        now = current[change.path]
        if change.moved_from in moves:
            inverse.append(Change(change.path, now, None))
        elif change.path in moves and change.after is None:
            inverse.append(_move_back(change, now, moves[change.path], current[moves[change.path].path]))
        else:
            inverse.append(invert(change, now))
    return [change for change in inverse if change.before != change.after]


def _move_back(deletion: Change, now: bytes | None, creation: Change, moved_now: bytes | None) -> Change:
    """Later edits to a moved file go back with it."""
    if now is not None:
        raise ChangedSince(deletion.path, "has been created again since")
    edit = creation._replace(before=deletion.before, mtime=deletion.mtime)
    back = invert(edit, creation.after if moved_now is None else moved_now)
    return Change(deletion.path, None, back.after, back.mtime, creation.path, mode=deletion.mode)


def invert(change: Change, now: bytes | None) -> Change:
    if change.repoints:
        if now not in (change.after, change.before):
            raise ChangedSince(change.path, "leads somewhere else now")
        return Change(change.path, now, change.before, link=os.fsdecode(change.before or b""))
    if change.is_folder_link and now not in (change.after, change.before):
        raise ChangedSince(change.path, "leads somewhere else now")
    if change.link and change.before is None:
        return Change(change.path, now, None, link=change.link)
    if now in (change.after, change.before):
        return Change(change.path, now, change.before, change.mtime, link=change.link, mode=change.mode)
    if now is None:
        raise ChangedSince(change.path, "has been deleted since")
    if change.after is None:
        raise ChangedSince(change.path, "has been created again since")
    # Taking our lines out of a file that we created keeps what others have added to it.
    merged = merge_bytes(change.after, change.before or b"", now)
    if merged is None or (change.before is None and change.after.startswith(b"---")):
        raise ChangedSince(change.path, "has been edited since, in the same lines")
    return Change(change.path, now, merged)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A hang-up or a request to stop takes effect once the write is whole."""
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGHUP, signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


@_uninterrupted()
def apply_plan(journal: Journal, plan: Plan, *, undoes: int | None = None, redoes: int | None = None) -> Operation:
    changes, found = sorted(plan.changes, key=_turn), found_at(plan.changes)
    for change in changes:
        if found[change.path] != change.before:
            raise stale(change)
    paths = tuple(change.path for change in changes)
    operation = Operation(journal.next_id(), shown(plan.title), time.time(), paths, undoes, redoes)
    targets = {change.path: target for change in changes if (target := target_of(change)) != change.path}
    deleted = {c.path: own for c in changes if c.after is None and not c.link and (own := attributes_of(c.path))}
    record = Record(operation, "planned", os.urandom(4).hex(), _missing_folders(changes), targets, deleted)
    inverted = journal.record(number) if (number := undoes or redoes) else None
    working_on = journal.folder
    try:
        make_private_folder(journal.folder)
        journal.save_changes(operation.id, [_as_found(change) for change in changes])
        journal.save(record)
        for position, change in enumerate(changes):
            working_on = change.path
            if change.before is None:
                os.makedirs(os.path.dirname(change.path), exist_ok=True)
            stage(
                change, _temporary(record, position, change), inverted.attributes.get(change.path) if inverted else None
            )
        working_on = journal.folder
        record = journal.mark(record, "writing")
        for position, change in enumerate(changes):
            working_on = change.path
            commit(change, _temporary(record, position, change))
        for folder in {os.path.dirname(target_of(change)) for change in changes}:
            sync_folder(folder)
        working_on = journal.folder
        journal.mark(record, "done")
    except (OSError, Refusal) as error:
        outcome = _abandon(journal, record)
        if isinstance(error, OSError):
            raise Refusal(f"{working_on} cannot be written: {error.strerror or error}. {outcome}") from None
        if isinstance(error, Unwritable):
            raise Refusal(f"{error}. {outcome}") from None
        raise
    journal.trim()
    return operation


def _turn(change: Change) -> int:
    """Creations come first and deletions last, so that no text is ever in no file.

    Only a new spelling of a name, on a file system that ignores case, must wait until the old one has gone.
    """
    if change.before is None and os.path.lexists(change.path):
        return 3
    return (change.before is not None) + (change.after is None)


def _abandon(journal: Journal, record: Record) -> str:
    try:
        if journal.record(record.operation.id) is None:
            journal.drop(record.operation.id)
            return "Nothing was changed."
        return " ".join(roll_back(journal, record)) or "Nothing was changed."
    except (OSError, Refusal):
        return "The change is half done; `memtend undo` will take it back."


def _as_found(change: Change) -> Change:
    if change.before is None:
        return change._replace(mtime=None, mode=None)
    if change.link:
        return change
    status = os.stat(change.path)
    return change._replace(mtime=status.st_mtime, mode=stat.S_IMODE(status.st_mode))


def _temporary(record: Record, position: int, change: Change) -> str:
    return os.path.join(os.path.dirname(target_of(change)), f".memtend-{record.token}-{position}.tmp")


def _missing_folders(changes: list[Change]) -> tuple[str, ...]:
    missing = set()
    for change in changes:
        folder = os.path.dirname(change.path)
        while not os.path.lexists(folder):
            missing.add(folder)
            folder = os.path.dirname(folder)
    return tuple(sorted(missing, reverse=True))


def remove_empty_folders(record: Record) -> None:
    for folder in record.folders:
        with suppress(OSError):
            os.rmdir(folder)


def roll_back(journal: Journal, record: Record) -> list[str]:
    """Take back an operation that was cut short. Safe to cut short itself. Returns what had to stay."""
    notes = []
    changes = list(enumerate(journal.changes(record.operation.id)))
    for position, change in reversed(changes) if record.status == "writing" else ():
        temporary = _temporary(record, position, change)
        displaced = _displaced(change, temporary)
        try:
            if displaced is not None:
                _take_back(change._replace(before=displaced), temporary, record.attributes.get(change.path))
            elif _may_have_happened(change, temporary):
                _take_back(change, temporary, record.attributes.get(change.path))
        except ChangedSince as overlap:
            if displaced not in (None, change.before):
                keep_beside(temporary, target_of(change))
            notes.append(f"{overlap}, so it was left as it is.")
    for position, change in changes:
        temporary = _temporary(record, position, change)
        for leftover in (temporary, f"{temporary}.back"):
            with suppress(FileNotFoundError, NotADirectoryError):
                os.unlink(leftover)
    remove_empty_folders(record)
    if notes:
        # What could not be taken back stays in the history, where the earlier text can still be had.
        journal.mark(record, "done")
    else:
        journal.drop(record.operation.id)
    return notes


def _displaced(change: Change, temporary: str) -> bytes | None:
    """The old file as it was swapped out, with whatever an agent wrote to it at the last moment."""
    held = None if change.before is None or change.link else current_bytes(temporary)
    return None if held == change.after else held


def _may_have_happened(change: Change, temporary: str) -> bool:
    """Where it has not, whatever differs is someone else's."""
    if change.after is None:
        return found_at([change])[change.path] is None
    return not os.path.lexists(temporary) or _was_linked(temporary, change.path)


def _take_back(change: Change, temporary: str, attributes: Attributes | None) -> None:
    now = found_at([change])[change.path]
    if now == change.before:
        return
    if is_torn(change, now) or is_torn(change._replace(before=change.after, after=change.before), now):
        inverse = Change(change.path, now, change.before, change.mtime)
    else:
        inverse = invert(change, now)
    with suppress(FileNotFoundError):
        os.unlink(f"{temporary}.back")
    stage(inverse, f"{temporary}.back", attributes)
    commit(inverse, f"{temporary}.back")


def _was_linked(temporary: str, path: str) -> bool:
    return os.path.lexists(path) and os.lstat(temporary).st_ino == os.lstat(path).st_ino
