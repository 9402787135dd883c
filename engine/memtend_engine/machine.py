"""Every store on the machine: finding, surveying and searching them, and moving memory between them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from memtend_engine.audit.report import Report
from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.auto_memory import auto_memory_folder, store_folder
from memtend_engine.disk.scan.sites import find_sites as find_sites
from memtend_engine.errors import Refusal
from memtend_engine.features.stores.preferences import SharedPreference, shared_preferences, statement
from memtend_engine.features.stores.rehome import rehome
from memtend_engine.findings import Severity
from memtend_engine.harnesses.claude_code import AUTO_MEMORY
from memtend_engine.instructions.audience import harnesses_in_use
from memtend_engine.instructions.load import is_ours, loads
from memtend_engine.instructions.personal import add_everywhere, sent_everywhere, users_harnesses
from memtend_engine.matching.already_written import says
from memtend_engine.matching.scores import spelling_score
from memtend_engine.matching.searching import search
from memtend_engine.model import Document, Progress, Project, Role, Snapshot, Store, StoreKind
from memtend_engine.model.load import Loaded
from memtend_engine.model.project import Site
from memtend_engine.plans import Intent, Plan
from memtend_engine.plans.edits import dismiss
from memtend_engine.store.archive import archiving
from memtend_engine.text.words import counted, digest, shorten
from memtend_engine.workspace import Workspace, never


class Survey(NamedTuple):
    """What one site holds. There is no report where `problem` kept it from being read."""

    site: Site
    report: Report | None = None
    news: int | None = None
    """Files changed since the last review, if there was one."""
    problem: str = ""

    @property
    def stores(self) -> list[Store]:
        stores = self.report.snapshot.stores if self.report else ()
        return [store for store in stores if store.kind is not StoreKind.INSTRUCTIONS and self.files_of(store)]

    @property
    def is_worth_listing(self) -> bool:
        return bool(self.problem or self.stores or (self.report and self.report.needs_attention))

    @property
    def needs_attention(self) -> bool:
        report = self.report
        return bool(self.problem or self.news or self.site.is_orphaned or (report and report.needs_attention))

    @property
    def files(self) -> list[Document]:
        return [d for store in self.stores for d in self.files_of(store) if not d.problem]

    def files_of(self, store: Store) -> list[Document]:
        return self.report.snapshot.members(store) if self.report else []

    @property
    def harnesses(self) -> list[str]:
        """Those with a store or instructions here; failing any, the kinds of store."""
        named = [store.harness for store in self.stores if store.harness]
        named += harnesses_in_use(self.report.snapshot) if self.report else []
        return list(dict.fromkeys(named or [store.kind.value for store in self.stores]))

    @property
    def fullest(self) -> Loaded | None:
        """The file nearest to its limit, or furthest past it."""
        if not self.report:
            return None
        snapshot = self.report.snapshot
        items = (i for each in loads(snapshot).values() for load in each for i in load.files)
        limited = (item for item in items if item.limit is not None and is_ours(snapshot, item.path))
        return max(limited, key=lambda item: item.share or 0, default=None)

    @property
    def tally(self) -> tuple[int, int]:
        """Errors and warnings, counting findings with one cause once, as Triage does."""
        levels = [group.first.severity for group in self.report.groups] if self.report else []
        return levels.count(Severity.ERROR), levels.count(Severity.WARNING)

    @property
    def state(self) -> str:
        errors, warnings = self.tally
        parts = [
            self.problem,
            "stranded" * self.site.is_orphaned,
            counted(errors, "error") * bool(errors),
            counted(warnings, "warning") * bool(warnings),
            f"{self.news} changed" * bool(self.news),
        ]
        return ", ".join(filter(None, parts)) or "nothing to mend"

    @property
    def rank(self) -> tuple[float, ...]:
        """Worst first: by the worst finding, then by how many decisions wait."""
        (errors, warnings), rows = self.tally, len(self.report.groups) if self.report else 0
        return not self.problem, -errors, not self.site.is_orphaned, -warnings, -(self.news or 0), -rows


def survey(
    site: Site,
    *,
    quick: bool = False,
    strict: bool | None = None,
    select: Sequence[str] = (),
    progress: Progress | None = None,
) -> Survey:
    """`quick` leaves out git, transcripts and the rules that compare texts."""
    workspace = Workspace(site.project)
    try:
        report = workspace.audit(strict=strict, select=select, quick=quick, progress=progress)
    except Refusal as refusal:
        return Survey(site, problem=str(refusal))
    return Survey(site, report, workspace.review.news(report.snapshot))


def without_repeats(surveys: Sequence[Survey]) -> list[Report]:
    """Where sites share a store, its findings count for the first only. A stranded store's are its own."""
    seen: dict[tuple[str, str, int, str], Site] = {}
    reports = []
    for one in sorted(surveys, key=lambda one: (not one.site.is_orphaned, one.rank)):
        if report := one.report:
            own = [
                f for f in report.findings if seen.setdefault((f.rule, f.path, f.line, f.subject), one.site) is one.site
            ]
            reports.append((one.rank, replace(report, findings=tuple(own))))
    return [report for _, report in sorted(reports, key=lambda pair: pair[0])]


def search_everywhere(surveys: Sequence[Survey], query: str) -> list[tuple[Survey, Document]]:
    homes = {
        document.path: (one, document)
        for one in reversed(surveys)
        for document in one.files
        if document.role is not Role.INDEX
    }
    return [homes[document.path] for document in search([document for _, document in homes.values()], query)]


def rehoming(store: str, project: Project) -> tuple[Workspace, Intent]:
    """The workspace opens both stores, and keeps the operation in the project's history."""
    store = store_folder(store, project)
    target = Store(auto_memory_folder(project, DiskReader()), StoreKind.FACTS, AUTO_MEMORY, "claude-code")
    intent = Intent(f"Rehome a store into {project.name}", lambda edits: rehome(edits, store, target), kind="rehome")
    return Workspace(replace(project, focus=store)), intent


def likely_homes(stranded: Survey, surveys: Sequence[Survey], sites: Sequence[Site]) -> list[Site]:
    """Projects by how much their names are like the lost one's, then those without memory first."""
    filled = {one.site for one in surveys if one.stores}
    projects = (site for site in sites if site.is_project and site.owner != site.project.home)
    return sorted(projects, key=lambda site: (-spelling_score(stranded.site.name, site.name), site in filled))


class _Sharing(Intent):
    """One plan across projects: the preference goes into the user's own instructions, and its copies are archived."""

    def __init__(self, preference: SharedPreference) -> None:
        title = f"Move “{shorten(preference.text, 40)}” to your own instructions"
        super().__init__(title, lambda edits: add_everywhere(edits, preference.in_full, says), kind="elevate")
        self._preference = preference

    def plan(self, snapshot: Snapshot) -> Plan:
        whole = super().plan(snapshot)
        for project, memory in self._preference.sources:
            try:
                part = self._archiving(project, memory.path)
            except Refusal as refusal:
                part = Plan("", (), (f"{project.name} keeps {memory.file_name}: {refusal}",))
            whole = replace(
                whole,
                changes=whole.changes + part.changes,
                notes=whole.notes + part.notes,
                opens=(*whole.opens, *(change.path for change in part.changes)),
                known_secrets=whole.known_secrets | part.known_secrets,
            )
        return whole

    def _archiving(self, project: Project, path: str) -> Plan:
        """Read afresh, and held to that project's own guards."""
        workspace = Workspace(project)
        snapshot = workspace.scan(evidence=False)
        memory = snapshot.require(path)
        if all(statement(memory) != statement(seen) for _, seen in self._preference.sources):
            raise Refusal("it has just been reworded.")
        reasons, rest = self._preference.beyond(memory)
        if rest:
            raise Refusal(f"it also says “{shorten(' '.join(rest), 120)}”")
        plan = archiving([path]).plan(snapshot)
        workspace.require_consent(snapshot, plan, never)
        own = f" Its own reason stays only there: “{shorten(' '.join(reasons), 120)}”" if reasons else ""
        return replace(plan, notes=(f"{project.name}'s {memory.file_name} goes to its archive.{own}", *plan.notes))


class UserLevel:
    """The home folder as a workspace, which keeps the answers about shared preferences."""

    def __init__(self, here: Project) -> None:
        home = replace(here, root=here.home, main_root=here.home, cwd=here.home, in_git=False, focus=None)
        self.workspace = Workspace(home)

    def offers(self, surveys: Sequence[Survey]) -> list[SharedPreference]:
        own = self.workspace.scan(evidence=False)
        texts = ["\n\n".join(item.text for item in sent_everywhere(own, h)) for h in users_harnesses(own)]
        snapshots = [one.report.snapshot for one in surveys if one.report and not one.site.is_orphaned]
        found = shared_preferences(snapshots, texts)
        return [p for p in found if not any(digest(statement(d)) in own.dismissals.by_id for _, d in p.sources)]

    def accepting(self, preference: SharedPreference) -> Intent:
        return _Sharing(preference)

    def declining(self, preference: SharedPreference) -> Intent:
        keys = {digest(statement(document)): "" for _, document in preference.sources}
        return Intent(
            f"Stop offering “{shorten(preference.text, 40)}”", lambda edits: dismiss(edits, keys), kind="dismiss"
        )


def worst_first(surveys: Iterable[Survey]) -> list[Survey]:
    """Those that are worth listing."""
    return sorted((one for one in surveys if one.is_worth_listing), key=lambda one: one.rank)
