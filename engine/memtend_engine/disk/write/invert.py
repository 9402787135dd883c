"""The inverse of past changes, merged with whatever was written since."""

import os
from collections.abc import Mapping, Sequence

from memtend_engine.errors import Refusal
from memtend_engine.plans import Change
from memtend_engine.text.encoding import merge_bytes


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
