"""Every store on the machine: finding, surveying and searching them, and moving memory between them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from memtend_engine.audit.report import Report
from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.auto_memory import auto_memory_folder, store_folder
from memtend_engine.disk.scan.sites import find_sites as find_sites
from memtend_engine.errors import Refusal
from memtend_engine.features.stores.rehome import (
    SharedPreference,
    add_preference,
    rehome,
    shared_preferences,
    statement,
)
from memtend_engine.findings import Severity
from memtend_engine.harnesses.claude_code import AUTO_MEMORY, config_folder
from memtend_engine.harnesses.names import CLAUDE_MD
from memtend_engine.instructions.audience import harnesses_in_use
from memtend_engine.instructions.load import is_ours, loads
from memtend_engine.matching.scores import spelling_score
from memtend_engine.matching.searching import search
from memtend_engine.model import Document, Progress, Project, Role, Store, StoreKind
from memtend_engine.model.load import Loaded
from memtend_engine.model.project import Site
from memtend_engine.plans import Intent
from memtend_engine.plans.edits import dismiss
from memtend_engine.text.words import counted, digest, shorten
from memtend_engine.workspace import Workspace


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
        items = (i for each in loads(snapshot).values() for load in each for i in (*load.at_start, *load.later))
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


class UserLevel:
    """The instructions that Claude Code loads in every project."""

    def __init__(self, here: Project) -> None:
        reader = DiskReader()
        self.path = f"{reader.real_folder(config_folder(here))}/{CLAUDE_MD}"
        home = replace(here, root=here.home, main_root=here.home, cwd=here.home, in_git=False)
        self.workspace = Workspace(replace(home, focus=self.path if reader.watch(self.path) else None))

    def offers(self, surveys: Sequence[Survey]) -> list[SharedPreference]:
        own = self.workspace.scan(evidence=False)
        document = own.find(self.path)
        snapshots = [one.report.snapshot for one in surveys if one.report and not one.site.is_orphaned]
        found = shared_preferences(snapshots, document.text if document else "")
        return [p for p in found if not any(digest(statement(d)) in own.dismissals.by_id for _, d in p.sources)]

    def accepting(self, preference: SharedPreference) -> Intent:
        title = f"Add “{shorten(preference.text, 40)}” to your own instructions"
        return Intent(title, lambda edits: add_preference(edits, self.path, preference.text), kind="elevate")

    def declining(self, preference: SharedPreference) -> Intent:
        keys = {digest(statement(document)): "" for _, document in preference.sources}
        return Intent(
            f"Stop offering “{shorten(preference.text, 40)}”", lambda edits: dismiss(edits, keys), kind="dismiss"
        )


def worst_first(surveys: Iterable[Survey]) -> list[Survey]:
    """Those that are worth listing."""
    return sorted((one for one in surveys if one.is_worth_listing), key=lambda one: one.rank)
