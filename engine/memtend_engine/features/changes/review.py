"""Since the last review: what others changed, and keeping or restoring it."""

import os
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack, suppress

from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.locate import absolute
from memtend_engine.disk.state.files import Damaged
from memtend_engine.disk.state.reviewed_files import (
    ReviewCopy,
    copies_lock,
    copy_files,
    load_copy,
    load_mark,
    save_copy,
    save_mark,
)
from memtend_engine.disk.write.history import History
from memtend_engine.errors import Refusal
from memtend_engine.features.changes.outside_changes import (
    OutsideChange,
    Shrinkage,
    has_every_line,
    has_lost_text,
    has_shrunk,
    is_overwritten,
    outside_changes,
    restore,
    shrinkage,
    still_overwritten,
    unmasked,
    with_own_changes,
)
from memtend_engine.matching.searching import in_focus
from memtend_engine.model import INDEX_NAME, Project, Role, Snapshot, is_within
from memtend_engine.model.evidence import Reviewed
from memtend_engine.plans import Edits, Intent

_MOST_OVERWRITTEN = 10
"""For each file, since some are written anew in every turn."""


def _own_files(snapshot: Snapshot) -> dict[str, bytes]:
    return {d.path: d.raw for d in snapshot.documents.values() if not d.store.is_inherited and not d.read_error}


def _latest(texts: Sequence[tuple[str, bytes]]) -> tuple[tuple[str, bytes], ...]:
    by_path: dict[str, list[bytes]] = {}
    for path, raw in dict.fromkeys(texts):
        by_path.setdefault(path, []).append(raw)
    return tuple((path, raw) for path, raws in by_path.items() for raw in raws[-_MOST_OVERWRITTEN:])


class Review:
    def __init__(self, project: Project) -> None:
        self._project, self._history = project, History(project)
        self._review_file, self._hook_file = copy_files(project)

    @property
    def last(self) -> Reviewed | None:
        return load_mark(self._project)

    @property
    def since(self) -> float | None:
        """When the last review was, or else when the hook first kept copies."""
        if last := self.last:
            return last.time
        reviewed = load_copy(self._review_file)
        return (reviewed and reviewed.begun) or None

    @property
    def beginning(self) -> str:
        """What happened at `since`, in words that follow "since"."""
        if last := self.last:
            return "your first visit" if last.is_first_visit else "your last review"
        return "the hooks first ran"

    def changes(self, snapshot: Snapshot) -> list[OutsideChange]:
        """Empty before the first review. What was done through memtend is left out, and what git took away."""
        reviewed = self._last_copy()
        return self._changes(snapshot, reviewed) if reviewed else []

    def news(self, snapshot: Snapshot) -> int | None:
        """How many files changed; None if there is no review to compare with."""
        with suppress(Refusal):
            if reviewed := self._last_copy():
                return len(self._changes(snapshot, reviewed))
        return None

    @property
    def has_begun(self) -> bool:
        return os.path.lexists(self._review_file.path)

    def keep_copies(self, snapshot: Snapshot, only: Collection[str] | None = None) -> dict[str, bytes]:
        """For the hook. It returns the files as it last saw them, even if it can save nothing.

        A file's copy follows the file, but stays as it is once the file has gone or shrunk by a quarter. A text that
        gives way to another is kept beside it.
        """
        files, seen = _own_files(snapshot), {}
        if not files and not self.has_begun:
            return {}
        with ExitStack() as lock, suppress(Refusal):
            with suppress(Refusal):
                lock.enter_context(copies_lock(self._project))
            if (reviewed := self._last_copy()) is None:
                save_copy(self._review_file, ReviewCopy(files, self._latest_operation(), snapshot.now))
                return {}
            later = self._later_copies(reviewed)
            seen = {**reviewed.files, **later.files}
            lost = [p for p in seen if (only is None or p in only) and has_lost_text(seen[p], files.get(p))]
            seen = self._after_git(seen, lost, reviewed)
            wanted = files if only is None else files.keys() & set(only)
            whole = {path: files[path] for path in wanted if not has_shrunk(seen.get(path, b""), files[path])}
            copies = {path: raw for path, raw in {**later.files, **whole}.items() if raw != reviewed.files.get(path)}
            replaced = [(p, seen[p]) for p in whole if p in later.files and is_overwritten(seen.get(p, b""), whole[p])]
            if copies != later.files:
                overwritten = _latest([*later.overwritten, *replaced])
                save_copy(self._hook_file, later._replace(files=copies, overwritten=overwritten))
        return seen

    def _after_git(self, files: dict[str, bytes], paths: Collection[str], reviewed: ReviewCopy) -> dict[str, bytes]:
        """`files`, with those at `paths` as a switch of branch or the like has left them."""
        if not paths or not self._project.in_git:
            return files
        from memtend_engine.features.changes.evidence import as_checked_out

        left = as_checked_out(self._project, {path: files[path] for path in paths}, self._began(reviewed))
        return {path: raw for path, raw in {**files, **left}.items() if raw is not None}

    def _began(self, reviewed: ReviewCopy) -> float:
        return last.time if (last := self.last) else reviewed.begun

    def absorb_history(self) -> None:
        """Fold our own operations into the stored copy. Call it before any of them is forgotten."""
        with copies_lock(self._project), suppress(Damaged):
            if reviewed := self._last_copy():
                self._keep(reviewed, [])

    def mark(self, snapshot: Snapshot, finding_ids: Collection[str], *, is_first_visit: bool = False) -> None:
        """Take the snapshot's files and findings as seen."""
        ids = set(finding_ids)
        with copies_lock(self._project):
            reviewed = None
            with suppress(Damaged):
                reviewed = self._last_copy()
            if reviewed is None:
                reviewed = ReviewCopy(_own_files(snapshot), self._latest_operation())
            # Every later copy goes, even that of a file which is back as it was reviewed.
            changes = self._differences(snapshot, reviewed.files, reviewed)
            self._keep(reviewed, changes, lambda path: in_focus(snapshot, path))
            earlier = self.last if snapshot.project.focus else None
            ids.update(earlier.finding_ids if earlier else ())
            save_mark(self._project, Reviewed(snapshot.now, frozenset(ids), is_first_visit))

    def keep(self, change: OutsideChange) -> None:
        with copies_lock(self._project):
            self._keep(self._required(), [change])

    def find(self, snapshot: Snapshot, typed: str) -> OutsideChange:
        """The change that a user means by a path or a name. The file may be gone."""
        changes = self._changes(snapshot, self._required())
        paths = (absolute(typed, self._project.cwd), absolute(typed, "."))
        named = [c for c in changes if c.path.endswith((f"/{typed}", f"/{typed}.md"))]
        found = [change for change in changes if change.path in paths] or named
        if len(found) > 1:
            raise Refusal(f"{typed} could be {' or '.join(self._project.short(c.path) for c in found[:4])}")
        if not found:
            raise Refusal(f"{typed} has not changed since the last review; `memtend changes` lists what has")
        return found[0]

    def restoring(self, change: OutsideChange) -> Intent:
        reviewed = self._required()
        files = dict(reviewed.files)
        if change.path not in files:
            later = self._later_copies(reviewed).files
            files |= {path: raw for path, raw in later.items() if path.endswith(f"/{INDEX_NAME}")}

        def edit(edits: Edits) -> None:
            restore(edits, change, files)

        kind = "remove" if change.before is None else "restore"
        return Intent(f"{kind.capitalize()} {change.path.rpartition('/')[2]}", edit, kind=kind)

    def _keep(
        self, reviewed: ReviewCopy, changes: Sequence[OutsideChange], is_seen: Callable[[str], bool] | None = None
    ) -> None:
        kept = {change.path: change.after for change in changes}
        if os.path.lexists(self._hook_file.path):
            later = self._later_copies(reviewed)
            is_seen = is_seen or kept.__contains__
            left = {path: raw for path, raw in later.files.items() if not is_seen(path)}
            overwritten = tuple((path, raw) for path, raw in later.overwritten if not is_seen(path))
            save_copy(self._hook_file, later._replace(files=left, overwritten=overwritten))
        files = {**reviewed.files, **kept}
        save_copy(self._review_file, reviewed._replace(files={p: raw for p, raw in files.items() if raw is not None}))

    def _changes(self, snapshot: Snapshot, reviewed: ReviewCopy) -> list[OutsideChange]:
        """What was lost is compared with the hook's last whole copy of it, which is newer than the review's."""
        now = {path: document.raw for path, document in snapshot.documents.items()}
        later = self._later_copies(reviewed)
        files = dict(reviewed.files)
        for path, raw in (*later.overwritten, *later.files.items()):
            if has_lost_text(raw, now.get(path)):
                files[path] = raw
        files = {path: unmasked(raw, now.get(path)) for path, raw in files.items()}
        cut = [path for path, raw in files.items() if raw != now.get(path) and not has_every_line(raw, now.get(path))]
        return self._differences(snapshot, self._after_git(files, cut, reviewed), reviewed)

    def _differences(self, snapshot: Snapshot, files: dict[str, bytes], reviewed: ReviewCopy) -> list[OutsideChange]:
        gone = [path for path in files if path not in snapshot.documents and not os.path.lexists(path)]
        changes = outside_changes(snapshot, files, gone)
        since = self._began(reviewed)
        # Instructions come into view by an import or another working folder, without being new.
        old = {d.path for d in snapshot.with_role(Role.INSTRUCTIONS) if d.path not in files and d.mtime < since}
        return [change for change in changes if change.path not in old]

    def _required(self) -> ReviewCopy:
        if reviewed := self._last_copy():
            return reviewed
        raise Refusal(f"{self._project.name} has not been reviewed yet; `memtend changes --reviewed` starts from now")

    def _latest_operation(self) -> float:
        return max((operation.time for operation in self._history.operations()), default=0)

    def _last_copy(self) -> ReviewCopy | None:
        reviewed = load_copy(self._review_file)
        return reviewed and self._with_own_changes(reviewed)

    def _later_copies(self, reviewed: ReviewCopy) -> ReviewCopy:
        copies = None
        with suppress(Damaged):  # the review's own copy still serves, and the hook starts these again
            copies = load_copy(self._hook_file)
        return self._with_own_changes(copies) if copies else ReviewCopy({}, reviewed.own_until)

    def _with_own_changes(self, reviewed: ReviewCopy) -> ReviewCopy:
        history = self._history
        since = {o.id: o for o in history.operations() if o.time > reviewed.own_until}
        latest = max((operation.time for operation in since.values()), default=reviewed.own_until)
        for operation in list(since.values()):
            if operation.undoes in since:
                del since[operation.undoes], since[operation.id]
        done = (change for operation in since.values() for change in history.plan_of(operation).changes)
        own = [change for change in done if not is_within(change.path, self._project.state_folder)]
        files, overwritten = with_own_changes(reviewed.files, own), still_overwritten(reviewed.overwritten, own)
        return reviewed._replace(files=files, own_until=latest, overwritten=overwritten)

    def shrinkage(self, snapshot: Snapshot) -> Shrinkage | None:
        with suppress(Refusal):  # `changes` names the damage; an audit goes on
            if reviewed := self._last_copy():
                return shrinkage(snapshot, self._changes(snapshot, reviewed), reviewed.files)
        return None


def gather_shrinkage(snapshot: Snapshot, reader: DiskReader) -> Shrinkage | None:
    """The stores and files that others have cut down since the copies were made."""
    review_file, _ = copy_files(snapshot.project)
    # A first review changes no finding, so only copies that exist are watched.
    if not os.path.lexists(review_file.path):
        return None
    reader.watch(review_file.path)
    return Review(snapshot.project).shrinkage(snapshot)
