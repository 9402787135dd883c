"""Since the last review: what others changed, and keeping or restoring it."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from memtend_engine.audit.report import Report
from memtend_engine.audit.run import audit
from memtend_engine.disk.scan.locate import absolute
from memtend_engine.disk.state.files import write_lock
from memtend_engine.disk.state.reviewed_files import (
    Baseline,
    baseline_path,
    load_baseline,
    load_mark,
    save_baseline,
    save_mark,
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
from memtend_engine.model import Edits, Intent, Project, Role, Snapshot, is_within


class Review:
    def __init__(self, project: Project) -> None:
        self._project, self._history = project, History(project)

    @property
    def last(self) -> Reviewed | None:
        return load_mark(self._project)

    def changes(self, snapshot: Snapshot) -> list[OutsideChange]:
        """Empty before the first review. What was done through memtend is left out."""
        baseline = self._baseline()
        return self._changes(snapshot, baseline) if baseline else []

    def news(self, snapshot: Snapshot) -> int | None:
        """How many files changed; None if there is no review to compare with."""
        with suppress(Refusal):
            if baseline := self._baseline():
                return len(self._changes(snapshot, baseline))
        return None

    def begin(self, report: Report) -> None:
        """A first visit counts as a review, so that the second has something to compare with. It never waits."""

        def give_up() -> None:
            raise Refusal("Another memtend is writing")

        if report.complete and not os.path.lexists(baseline_path(self._project)):
            with suppress(Refusal):
                self.mark(report.snapshot, give_up)

    def absorb_history(self) -> None:
        """Fold our own operations into the stored copy. Call it before any of them is forgotten."""
        with write_lock(self._project), suppress(Damaged):
            if baseline := self._baseline():
                save_baseline(self._project, baseline)

    def mark(self, snapshot: Snapshot, waiting: Callable[[], object] | None = None) -> None:
        """Take the snapshot's files and findings as seen."""
        report = audit(snapshot, strict=True)
        ids = {finding.id for finding in (*report.findings, *report.dismissed)}
        with write_lock(self._project, waiting):
            baseline = None
            with suppress(Damaged):
                baseline = self._baseline()
            if baseline is None:
                own = (d for d in snapshot.documents.values() if not d.store.is_inherited)
                files = {d.path: d.raw for d in own if not d.read_error}
                save_baseline(self._project, Baseline(files, self._latest_operation()))
            else:
                self._keep(baseline, self._changes(snapshot, baseline))
            earlier = self.last if snapshot.project.focus else None
            save_mark(
                self._project, Reviewed(snapshot.now, frozenset(ids.union(earlier.finding_ids if earlier else ())))
            )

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
        files = self._required().files

        def edit(edits: Edits) -> None:
            restore(edits, change, files)

        return Intent(f"{'Remove' if change.before is None else 'Restore'} {change.path.rpartition('/')[2]}", edit)

    def _keep(self, baseline: Baseline, changes: Sequence[OutsideChange]) -> None:
        files = {**baseline.files, **{change.path: change.after for change in changes}}
        save_baseline(self._project, baseline._replace(files={p: raw for p, raw in files.items() if raw is not None}))

    def _changes(self, snapshot: Snapshot, baseline: Baseline) -> list[OutsideChange]:
        gone = [path for path in baseline.files if path not in snapshot.documents and not os.path.lexists(path)]
        changes = outside_changes(snapshot, baseline.files, gone)
        since = last.time if (last := self.last) else 0
        # Instructions come into view by an import or another working folder, without being new.
        old = {
            d.path for d in snapshot.with_role(Role.INSTRUCTIONS) if d.path not in baseline.files and d.mtime < since
        }
        return [change for change in changes if change.path not in old]

    def _required(self) -> Baseline:
        if baseline := self._baseline():
            return baseline
        raise Refusal(f"{self._project.name} has not been reviewed yet; `memtend changes --reviewed` starts from now")

    def _latest_operation(self) -> float:
        return max((operation.time for operation in self._history.operations()), default=0)

    def _baseline(self) -> Baseline | None:
        baseline = load_baseline(self._project)
        if baseline is None:
            return None
        history = self._history
        since = {o.id: o for o in history.operations() if o.time > baseline.own_until}
        latest = max((operation.time for operation in since.values()), default=baseline.own_until)
        for operation in list(since.values()):
            if operation.undoes in since:
                del since[operation.undoes], since[operation.id]
        own = (change for operation in since.values() for change in history.plan_of(operation).changes)
        state = self._project.state_folder
        return Baseline(with_own_changes(baseline.files, (c for c in own if not is_within(c.path, state))), latest)
