"""The one door for the app and the commands: scan, plan, apply, undo."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from memtend_engine.audit.choices import together
from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.locate import absolute, locate
from memtend_engine.disk.snapshots import read_snapshot, with_evidence
from memtend_engine.errors import Refusal, StalePlan
from memtend_engine.model.document import Document
from memtend_engine.model.edits import Edits, Intent
from memtend_engine.model.finding import Finding
from memtend_engine.model.paths import is_within
from memtend_engine.model.plan import Guard, Guarded, Objection, Operation, Plan
from memtend_engine.model.project import Project
from memtend_engine.model.snapshot import Progress, Snapshot

if TYPE_CHECKING:
    from memtend_engine.disk.state.drafts import Drafts
    from memtend_engine.disk.write.history import History

_ATTEMPTS = 8

Consent = Callable[[Objection], bool]
"""Whether the user has explicitly chosen to write in spite of an objection."""


def never(_: Objection) -> bool:
    return False


class Outcome(NamedTuple):
    """`snapshot` is what the plan was made from. There is no operation if there was nothing to change."""

    snapshot: Snapshot
    plan: Plan
    operation: Operation | None


class Workspace:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._reader = DiskReader()

    @classmethod
    def open(
        cls, path: str | None = None, *, cwd: str | None = None, environment: dict[str, str] | None = None
    ) -> "Workspace":
        """`path` is a project, a memory folder or one file; by default, the project around `cwd`."""
        project = locate(path, environment, cwd)
        if project.focus and not is_within(project.focus, project.cwd):
            from memtend_engine.disk.scan.auto_memory import auto_memory_folder

            here = locate(None, environment, cwd)
            if is_within(project.focus, auto_memory_folder(here, DiskReader())):
                project = replace(here, focus=project.focus)
        return cls(project)

    def scan(self, *, evidence: bool = True, progress: Progress | None = None) -> Snapshot:
        """Without `evidence`, git and transcripts are not consulted, which is quicker."""
        reader = DiskReader(self._reader)
        snapshot = read_snapshot(self.project, reader, progress)
        self._reader = reader
        return self.gather(snapshot, progress) if evidence else snapshot

    def gather(self, snapshot: Snapshot, progress: Progress | None = None) -> Snapshot:
        """Add the evidence to a snapshot that was scanned without it."""
        return with_evidence(snapshot, self._reader, progress)

    def has_changed(self) -> bool:
        """Whether a scan would find anything new."""
        return self._reader.has_changed()

    def absolute(self, typed: str) -> str:
        return absolute(typed, self.project.cwd)

    def find(self, snapshot: Snapshot, typed: str) -> Document:
        """The document that a user means by a path, or by a memory's name."""
        if document := snapshot.find(self.absolute(typed)):
            return document
        named = [d for d in snapshot.documents.values() if typed in (d.file_name, d.stem, d.name)]
        named = [d for d in named if not d.store.is_inherited]
        if len(named) > 1:
            raise Refusal(f"{typed} could be {' or '.join(self.project.short(d.path) for d in named[:4])}")
        return named[0] if named else snapshot.require(self.absolute(typed))

    def objections(self, snapshot: Snapshot, plan: Plan) -> list[Objection]:
        from memtend_engine.disk.write.guards import objections

        return objections(snapshot, plan)

    def bulk(self, chosen: Sequence[tuple[Finding, Intent]]) -> Intent:
        """Many fixes as one. It leaves out any that a guard objects to."""

        def vet(edits: Edits) -> None:
            self.require_consent(edits.snapshot, edits.attempted(), never)

        return together(chosen, vet)

    def require_consent(self, snapshot: Snapshot, plan: Plan, consent: Consent) -> None:
        standing = [o for o in self.objections(snapshot, plan) if o.guard is Guard.FORBIDDEN or not consent(o)]
        if standing:
            raise Guarded(standing)

    def apply(self, snapshot: Snapshot, plan: Plan, consent: Consent = never) -> Operation | None:
        """Write exactly this plan. Raises StalePlan, having written nothing, if a file has changed."""
        with self.history.writing():
            return self._write(snapshot, plan, consent)

    def perform(
        self, choose: Callable[[Snapshot], Intent], consent: Consent = never, *, evidence: bool = True
    ) -> Outcome:
        """Scan, plan and apply under one lock, planning again if an agent writes meanwhile."""
        with self.history.writing():
            attempts_left = _ATTEMPTS
            while True:
                snapshot = self.scan(evidence=evidence)
                plan = choose(snapshot).plan(snapshot)
                try:
                    return Outcome(snapshot, plan, self._write(snapshot, plan, consent))
                except StalePlan:
                    attempts_left -= 1
                    if not attempts_left:
                        raise

    def _write(self, snapshot: Snapshot, plan: Plan, consent: Consent) -> Operation | None:
        self.require_consent(snapshot, plan, consent)
        try:
            return self.history.write(plan) if plan.changes else None
        finally:
            self.forget([change.path for change in plan.changes])

    def forget(self, paths: Collection[str]) -> None:
        """Read these files afresh at the next scan."""
        for path in paths:
            self._reader.forget(path)

    @property
    def history(self) -> "History":
        from memtend_engine.disk.write.history import History

        return History(self.project)

    @property
    def drafts(self) -> "Drafts":
        from memtend_engine.disk.state.drafts import Drafts

        return Drafts(self.project)
