"""The one door for the app, the commands and other programs. Each feature is imported when first asked for."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from memtend_engine.audit.report import Report
from memtend_engine.audit.run import audit, needs_of
from memtend_engine.disk.cache import KeptAnswers
from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.locate import absolute, locate
from memtend_engine.disk.snapshots import read_snapshot
from memtend_engine.disk.state.files import proposals_path, write_lock
from memtend_engine.errors import Refusal, StalePlan
from memtend_engine.findings import Finding, Need
from memtend_engine.gathering import with_evidence
from memtend_engine.matching.searching import in_load_order, search
from memtend_engine.model import KNOWLEDGE, Document, Progress, Project, Snapshot, is_within
from memtend_engine.model.evidence import MissingFiles
from memtend_engine.plans import Edits, Intent, Operation, Plan
from memtend_engine.plans.plan import Guard, Guarded, Objection
from memtend_engine.plans.preview import FileDiff, changed_lines, plan_diff

if TYPE_CHECKING:
    from memtend_engine.audit.choices import Choice
    from memtend_engine.disk.state.drafts import Drafts
    from memtend_engine.disk.write.history import History
    from memtend_engine.features.changes.review import Review
    from memtend_engine.features.overlaps.listing import Overlap
    from memtend_engine.features.routing.filing import Filing
    from memtend_engine.features.routing.request import Routing
    from memtend_engine.matching.lost_text import Loss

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


class Preview(NamedTuple):
    """What committing an intent would write. Nothing has been written yet."""

    snapshot: Snapshot
    plan: Plan
    objections: list[Objection]

    def diffs(self) -> list[FileDiff]:
        return plan_diff(self.plan)

    def losses(self) -> list["Loss"]:
        from memtend_engine.matching.plan_losses import losses

        return losses(self.snapshot, self.plan)

    def new_warnings(self) -> list[Finding]:
        from memtend_engine.audit.foresight import new_warnings

        return new_warnings(self.snapshot, self.plan)

    def differs_from(self, seen: "Preview") -> bool:
        """Whether one who agreed to `seen` would read anything else here: other lines, more losses, or a warning."""
        return (
            changed_lines(seen.plan) != changed_lines(self.plan)
            or not {loss.text for loss in self.losses()} <= {loss.text for loss in seen.losses()}
            or bool((added := {f.id for f in self.new_warnings()}) and added - {f.id for f in seen.new_warnings()})
        )


class Workspace:
    """A method that takes a `snapshot` scans for itself if it is given none."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._reader = DiskReader()
        self._answers = KeptAnswers(project)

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
        snapshot = read_snapshot(self.project, reader, progress, self._answers)
        self._reader = reader
        return self.gather(snapshot, progress) if evidence else snapshot

    def gather(self, snapshot: Snapshot, progress: Progress | None = None, select: Collection[str] = ()) -> Snapshot:
        """Add the evidence to a snapshot that was scanned without it: all, or what the rules in `select` need."""
        gathered = with_evidence(snapshot, self._reader, needs_of(select), progress)
        self._answers.save(snapshot)
        return gathered

    def for_quick_rules(self, snapshot: Snapshot, earlier: Snapshot | None) -> Snapshot:
        """Some quick rules grade by slow evidence. Until that is in, an earlier scan's keeps their findings steady.

        Without one, git is asked only what it ignores, so that a file which is absent by design is no error meanwhile.
        """
        if earlier:
            return snapshot.informed({**earlier.gathered, **snapshot.gathered})
        from memtend_engine.disk.git.path_fates import gather_ignored_files

        return snapshot.informed({MissingFiles: gather_ignored_files(snapshot)})

    def has_changed(self) -> bool:
        """Whether a scan would find anything new."""
        return self._reader.has_changed()

    def has_proposals(self) -> bool:
        """Whether an agent has ever queued any. From now until the next scan, `has_changed` watches their queue too."""
        return self._reader.watch(proposals_path(self.project))

    def audit(
        self,
        snapshot: Snapshot | None = None,
        *,
        strict: bool | None = None,
        select: Collection[str] = (),
        quick: bool = False,
        count_hidden: bool = False,
        progress: Progress | None = None,
    ) -> Report:
        """`quick` leaves out git, transcripts and the rules that compare texts."""
        if snapshot is None:
            snapshot = self.scan(evidence=False, progress=progress)
            snapshot = snapshot if quick else self.gather(snapshot, progress, select)
        report = audit(
            snapshot, strict=strict, select=select, quick=quick, count_hidden=count_hidden, progress=progress
        )
        if not quick:
            self._answers.save(snapshot)
        return report

    def audit_to_print(
        self, *, strict: bool | None = None, select: Collection[str] = (), count_hidden: bool = False
    ) -> Report:
        """Costs little when nothing has changed, but its findings cannot be fixed or dismissed."""
        from memtend_engine.audit.kept_report import audit_to_print

        # No rule reads the list of files, and each new file in it would end the kept report.
        snapshot = with_evidence(self.scan(evidence=False), self._reader, needs_of(select) - {Need.PROJECT_FILES})
        report = audit_to_print(snapshot, strict=strict, select=select, count_hidden=count_hidden)
        self._answers.save(report.snapshot)
        return report

    def without_baseline(self, report: Report, path: str) -> Report:
        """The report less the findings that the baseline file at `path` knows."""
        from memtend_engine.disk.state.baseline import not_in_baseline

        new = not_in_baseline(report.findings, path)
        return replace(report, findings=new, in_baseline=len(report.findings) - len(new))

    def write_baseline(self, report: Report, path: str) -> None:
        from memtend_engine.disk.state.baseline import write_baseline

        write_baseline(self.project, report.findings, path)

    def search(self, text: str, snapshot: Snapshot | None = None, *, instructions: bool = False) -> list[Document]:
        """Best first. An empty text gives every memory, in the order in which an agent meets them."""
        snapshot = snapshot or self.scan(evidence=False)
        documents = (document for store in snapshot.stores for document in in_load_order(snapshot, store))
        return search([d for d in documents if instructions or d.role in KNOWLEDGE], text)

    def duplicates(self, snapshot: Snapshot | None = None) -> list["Overlap"]:
        """The pairs that disagree or say the same thing, best first."""
        from memtend_engine.features.overlaps.listing import pairs

        return pairs(snapshot or self.scan(evidence=False))

    def route(
        self, fact: "str | Filing", snapshot: Snapshot | None = None, *, case: str | None = None, **choices: object
    ) -> "Routing":
        """Where a fact belongs. Committing the answer's `intent` files it there."""
        from memtend_engine.features.routing.request import route_fact

        return route_fact(snapshot or self.scan(), fact, case, choices)

    def preview(self, intent: Intent, snapshot: Snapshot | None = None) -> Preview:
        snapshot = snapshot or self.scan()
        plan = intent.plan(snapshot)
        return Preview(snapshot, plan, self._objections(snapshot, plan))

    def commit(self, preview: Preview, consent: Consent = never) -> Operation | None:
        return self.apply(preview.snapshot, preview.plan, consent)

    def locked(self, waiting: Callable[[], object]) -> AbstractContextManager[None]:
        """Every write takes this lock itself. Take it first to hear, through `waiting`, that another memtend has it."""
        return write_lock(self.project, waiting)

    def confirm_in_session(self, snapshot: Snapshot, document: Document, pattern: str, session: str) -> bool:
        from memtend_engine.disk.sessions import confirm_in_session

        return confirm_in_session(snapshot, document, pattern, session)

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

    def _objections(self, snapshot: Snapshot, plan: Plan) -> list[Objection]:
        from memtend_engine.disk.write.guards import objections

        return objections(snapshot, plan)

    def bulk(self, chosen: Sequence[tuple[Finding, Intent]], left: str = "") -> Intent:
        """Many fixes as one. It leaves out any that a guard objects to, or that would break a load limit."""
        from memtend_engine.audit.choices import together

        def vet(edits: Edits) -> None:
            self.require_consent(edits.snapshot, edits.attempted(), never)

        return together(chosen, vet, left)

    def fixing(self, choice: "Choice") -> Intent:
        """One of `choices_for` some findings, as one intent."""
        from memtend_engine.audit.choices import left_alone

        if len(choice.fixes) == 1 and not choice.left:
            return choice.fixes[0][1]
        return self.bulk(choice.fixes, left_alone(choice.left))

    def require_consent(self, snapshot: Snapshot, plan: Plan, consent: Consent) -> None:
        standing = [o for o in self._objections(snapshot, plan) if o.guard is Guard.FORBIDDEN or not consent(o)]
        if standing:
            raise Guarded(standing)

    def apply(self, snapshot: Snapshot, plan: Plan, consent: Consent = never) -> Operation | None:
        """Write exactly this plan. Raises StalePlan, having written nothing, if a file has changed."""
        with self.history.writing():
            return self._write(snapshot, plan, consent)

    def perform(
        self,
        choose: Callable[[Snapshot], Intent],
        consent: Consent = never,
        *,
        evidence: bool = True,
        dry_run: bool = False,
    ) -> Outcome:
        """Scan, plan and apply under one lock, planning again if an agent writes meanwhile.

        A dry run meets the same guards, and writes nothing.
        """
        with nullcontext() if dry_run else self.history.writing():
            attempts_left = _ATTEMPTS
            while True:
                snapshot = self.scan(evidence=evidence)
                plan = choose(snapshot).plan(snapshot)
                try:
                    return Outcome(snapshot, plan, self._write(snapshot, plan, consent, dry_run))
                except StalePlan:
                    attempts_left -= 1
                    if not attempts_left:
                        raise

    def _write(self, snapshot: Snapshot, plan: Plan, consent: Consent, dry_run: bool = False) -> Operation | None:
        from memtend_engine.disk.installation import remove_emptied_skill_folders

        self.require_consent(snapshot, plan, consent)
        if dry_run or not plan.changes:
            return None
        try:
            operation = self.history.write(plan)
            remove_emptied_skill_folders(plan.changes)
            return operation
        finally:
            self.forget([change.path for change in plan.changes])

    def mark_reviewed(self, snapshot: Snapshot, *, is_first_visit: bool = False) -> None:
        """Take the snapshot's files and findings as seen."""
        report = audit(snapshot, strict=True)
        ids = [finding.id for finding in (*report.findings, *report.dismissed)]
        self.review.mark(snapshot, ids, is_first_visit=is_first_visit)

    def begin_reviews(self, report: Report) -> None:
        """A first visit counts as a review, so that the second has something to compare with."""
        if report.complete and not self.review.has_begun:
            with suppress(Refusal):
                self.mark_reviewed(report.snapshot, is_first_visit=True)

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

    @property
    def review(self) -> "Review":
        from memtend_engine.features.changes.review import Review

        return Review(self.project)
