"""Since the last review: what others changed, and keeping or restoring it."""

import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from memtend_engine.audit.report import Report
from memtend_engine.audit.run import audit
from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.locate import absolute
from memtend_engine.disk.state.files import write_lock
from memtend_engine.disk.state.reviewed_files import (
    ReviewCopy,
    later_copies_path,
    load_later_copies,
    load_mark,
    load_review_copy,
    review_copy_path,
    save_later_copies,
    save_mark,
    save_review_copy,
)
from memtend_engine.disk.state.versioned import Damaged
from memtend_engine.disk.write.history import History
from memtend_engine.errors import Refusal
from memtend_engine.features.machine.outside_changes import (
    OutsideChange,
    Reviewed,
    outside_changes,
    restore,
    with_own_changes,
)
from memtend_engine.features.machine.shrinkage import Shrinkage, has_shrunk, shrinkage
from memtend_engine.model import INDEX_NAME, Edits, Intent, Project, Role, Snapshot, is_within
from memtend_engine.store.search import in_focus


class _Busy(Refusal):
    """The write lock is taken."""


def _give_up() -> None:
    raise _Busy("Another memtend is writing")


def _own_files(snapshot: Snapshot) -> dict[str, bytes]:
    return {d.path: d.raw for d in snapshot.documents.values() if not d.store.is_inherited and not d.read_error}


class Review:
    def __init__(self, project: Project) -> None:
        self._project, self._history = project, History(project)

    @property
    def last(self) -> Reviewed | None:
        return load_mark(self._project)

    @property
    def since(self) -> float | None:
        """When the last review was, or else when the hook first kept copies."""
        if last := self.last:
            return last.time
        reviewed = load_review_copy(self._project)
        return (reviewed and reviewed.begun) or None

    @property
    def beginning(self) -> str:
        """What happened at `since`, in words that follow "since"."""
        if last := self.last:
            return "your first visit" if last.is_first_visit else "your last review"
        return "the hooks first ran"

    def changes(self, snapshot: Snapshot) -> list[OutsideChange]:
        """Empty before the first review. What was done through memtend is left out."""
        reviewed = self._last_copy()
        return self._changes(snapshot, reviewed) if reviewed else []

    def news(self, snapshot: Snapshot) -> int | None:
        """How many files changed; None if there is no review to compare with."""
        with suppress(Refusal):
            if reviewed := self._last_copy():
                return len(self._changes(snapshot, reviewed))
        return None

    def begin(self, report: Report) -> None:
        """A first visit counts as a review, so that the second has something to compare with. It never waits."""
        if not report.complete:
            return
        with suppress(Refusal):
            if not os.path.lexists(review_copy_path(self._project)):
                self.mark(report.snapshot, is_first_visit=True)

    def keep_copies(self, snapshot: Snapshot, only: Collection[str] | None = None) -> dict[str, bytes]:
        """For the hook. It never waits, and returns the files as it last saw them.

        A file's copy follows the file, but stays as it is once the file has gone or lost a quarter.
        """
        with suppress(Refusal):
            try:
                with write_lock(self._project, _give_up):
                    return self._copy(snapshot, only)
            except _Busy:
                reviewed = self._required()
                return {**reviewed.files, **self._later_copies(reviewed).files}
        return {}

    def _copy(self, snapshot: Snapshot, only: Collection[str] | None) -> dict[str, bytes]:
        files, reviewed = _own_files(snapshot), self._last_copy()
        if reviewed is None:
            if files:
                save_review_copy(self._project, ReviewCopy(files, self._latest_operation(), snapshot.now))
            return {}
        later = self._later_copies(reviewed)
        seen = {**reviewed.files, **later.files}
        wanted = files if only is None else files.keys() & set(only)
        whole = {path: files[path] for path in wanted if not has_shrunk(seen.get(path, b""), files[path])}
        copies = {path: raw for path, raw in {**later.files, **whole}.items() if raw != reviewed.files.get(path)}
        if copies != later.files:
            save_later_copies(self._project, later._replace(files=copies))
        return seen

    def absorb_history(self) -> None:
        """Fold our own operations into the stored copy. Call it before any of them is forgotten."""
        with write_lock(self._project), suppress(Damaged):
            if reviewed := self._last_copy():
                self._keep(reviewed, [])

    def mark(self, snapshot: Snapshot, *, is_first_visit: bool = False) -> None:
        """Take the snapshot's files and findings as seen."""
        report = audit(snapshot, strict=True)
        ids = {finding.id for finding in (*report.findings, *report.dismissed)}
        with write_lock(self._project, _give_up if is_first_visit else None):
            reviewed = None
            with suppress(Damaged):
                reviewed = self._last_copy()
            if reviewed is None:
                reviewed = ReviewCopy(_own_files(snapshot), self._latest_operation())
            # Every later copy goes, even that of a file which is back as it was reviewed.
            self._keep(reviewed, self._changes(snapshot, reviewed), lambda path: in_focus(snapshot, path))
            earlier = self.last if snapshot.project.focus else None
            ids.update(earlier.finding_ids if earlier else ())
            save_mark(self._project, Reviewed(snapshot.now, frozenset(ids), is_first_visit))

    def keep(self, change: OutsideChange) -> None:
        with write_lock(self._project):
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
        if os.path.lexists(later_copies_path(self._project)):
            later = self._later_copies(reviewed)
            left = {path: raw for path, raw in later.files.items() if not (is_seen or kept.__contains__)(path)}
            save_later_copies(self._project, later._replace(files=left))
        files = {**reviewed.files, **kept}
        save_review_copy(
            self._project, reviewed._replace(files={p: raw for p, raw in files.items() if raw is not None})
        )

    def _changes(self, snapshot: Snapshot, reviewed: ReviewCopy) -> list[OutsideChange]:
        """What was lost is compared with the hook's last whole copy of it, which is newer than the review's."""
        files = dict(reviewed.files)
        for path, raw in self._later_copies(reviewed).files.items():
            document = snapshot.documents.get(path)
            if document is None or has_shrunk(raw, document.raw):
                files[path] = raw
        gone = [path for path in files if path not in snapshot.documents and not os.path.lexists(path)]
        changes = outside_changes(snapshot, files, gone)
        since = last.time if (last := self.last) else reviewed.begun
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
        reviewed = load_review_copy(self._project)
        return reviewed and self._with_own_changes(reviewed)

    def _later_copies(self, reviewed: ReviewCopy) -> ReviewCopy:
        copies = load_later_copies(self._project)
        return self._with_own_changes(copies) if copies else ReviewCopy({}, reviewed.own_until)

    def _with_own_changes(self, reviewed: ReviewCopy) -> ReviewCopy:
        history = self._history
        since = {o.id: o for o in history.operations() if o.time > reviewed.own_until}
        latest = max((operation.time for operation in since.values()), default=reviewed.own_until)
        for operation in list(since.values()):
            if operation.undoes in since:
                del since[operation.undoes], since[operation.id]
        own = (change for operation in since.values() for change in history.plan_of(operation).changes)
        state = self._project.state_folder
        files = with_own_changes(reviewed.files, (c for c in own if not is_within(c.path, state)))
        return reviewed._replace(files=files, own_until=latest)

    def shrinkage(self, snapshot: Snapshot) -> Shrinkage | None:
        with suppress(Refusal):  # `changes` names the damage; an audit goes on
            if reviewed := self._last_copy():
                return shrinkage(snapshot, self._changes(snapshot, reviewed), reviewed.files)
        return None


def gather_shrinkage(snapshot: Snapshot, reader: DiskReader) -> Shrinkage | None:
    """The stores and files that others have cut down since the copies were made."""
    project = snapshot.project
    # A first review changes no finding, so only copies that exist are watched.
    if not os.path.lexists(review_copy_path(project)):
        return None
    reader.watch(review_copy_path(project))
    return Review(project).shrinkage(snapshot)
