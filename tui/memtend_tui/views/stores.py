"""Every store on the machine, worst first, and opening one of them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rich.text import Text
from textual.message import Message

from memtend_engine import Refusal
from memtend_engine.features.stores import SharedPreference, statement
from memtend_engine.machine import (
    Survey,
    UserLevel,
    find_sites,
    likely_homes,
    rehoming,
    search_everywhere,
    survey,
    worst_first,
)
from memtend_engine.matching import is_outside_project
from memtend_engine.model import Document, Project, Site
from memtend_engine.plans import Intent
from memtend_engine.text import counted, first_sentence
from memtend_engine.workspace import Workspace
from memtend_tui.jobs import Cancelled, Job
from memtend_tui.session.session import InSession, Session
from memtend_tui.widgets.box import set_title
from memtend_tui.widgets.field import Field
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Dialog, Hints
from memtend_tui.widgets.text import ACCENT, BAD, CAUTION, GOOD, QUIET, SEVERITY, fit, fit_path, line, meter

_WORST_SHOWN = 3
_METER = 8


class Hit(NamedTuple):
    survey: Survey
    document: Document


class Detail(NamedTuple):
    """`path` is the file to open the project at."""

    lead: tuple[str, str]
    text: str
    aside: str = ""
    path: str | None = None


StoreItem = Survey | Hit | SharedPreference | str


def key_of(item: StoreItem) -> object:
    if isinstance(item, Survey):
        return item.site
    return item.document.path if isinstance(item, Hit) else item if isinstance(item, str) else item.text


def _widths(width: int) -> tuple[int, int, int]:
    """Of the name, the harness and the meter."""
    harness, gauge = (0, 0) if width < 60 else (12 if width < 100 else 24, _METER)
    return min(48, width - 25 - harness - gauge - 7 * bool(gauge)), harness, gauge


def column_heads(width: int) -> Text:
    name, harness, gauge = _widths(width)
    load = f"{'% of limit ':>{gauge + 7}}" if gauge else ""
    return line(
        (f"{fit('project', name)} {fit('harness', harness) if harness else ''} files{load} err warn changed", QUIET)
    )


def draw_item(item: StoreItem, width: int, here: str) -> Text:
    if isinstance(item, str):
        return line((item, QUIET)) if item else column_heads(width)
    if isinstance(item, Hit):
        name, document = fit(item.survey.site.name, width // 5), item.document
        about = document.description or first_sentence(document.body[:600])
        return line((name, ACCENT), " ", fit(document.stem, width // 3), " ", (fit(about, width // 2), QUIET))
    if isinstance(item, SharedPreference):
        return line(fit(item.text, width - 13), (f" {len(item.sources):>2} projects", ACCENT))
    return _draw_survey(item, width, here)


def _draw_survey(one: Survey, width: int, here: str) -> Text:
    name_width, harness_width, gauge = _widths(width)
    mark = (" here", ACCENT) if one.site.project.root == here else ("", "")
    if one.site.is_orphaned:
        mark = (" stranded", CAUTION)
    name = line(fit(one.site.name, name_width - len(mark[0])).rstrip(), mark)
    name.truncate(name_width, pad=True)
    if one.problem:
        return line(name, " ", (fit(one.problem, width - name_width - 1), BAD))
    errors, warnings = one.tally
    share = fullest.share if (fullest := one.fullest) else None
    load = line(" " * (gauge + 7) if gauge else "")
    if gauge and share is not None:
        load = line(" ", meter(share, gauge), (f"{min(share, 9.99):5.0%} ", BAD if share > 1 else QUIET))
    harnesses = (fit(", ".join(one.harnesses), harness_width) if harness_width else "", QUIET)
    # A dot says that there are none, which is not known until the slow rules have run.
    none = "·" if one.report and one.report.complete else "…"
    return line(
        *(name, " ", harnesses, f"{len(one.files):6,}", load),
        (f"{errors:4}", f"bold {BAD}") if errors else (f"{none:>4}", QUIET),
        (f"{warnings:5}", CAUTION) if warnings else (f"{none:>5}", QUIET),
        (f"{one.news:8}", ACCENT) if one.news else ("       ·", QUIET),
    )


def details_of(item: StoreItem) -> tuple[str, list[Detail]]:
    if isinstance(item, Survey):
        return item.site.place, list(_survey_details(item))
    if isinstance(item, Hit):
        lines = [text for text in item.document.body.split("\n", 60)[:60] if text.strip()]
        return item.document.path, [Detail(("", ""), text, path=item.document.path) for text in lines]
    if isinstance(item, SharedPreference):
        rows = [Detail((f"{project.name}  ", ACCENT), statement(document)) for project, document in item.sources]
        return "Each of these learned it; your own instructions would tell them all", rows
    return "", []


def _survey_details(one: Survey) -> Iterator[Detail]:
    if one.report is None:
        yield Detail(("", ""), one.problem)
        return
    snapshot = one.report.snapshot
    if one.site.is_orphaned:
        yield Detail(("GONE ", CAUTION), f"{one.site.owner or 'Its project'} no longer exists", "m rehomes it")
    groups = [group for group in one.report.groups if not (one.site.is_orphaned and group.first.view == "stores")]
    for group in groups[:_WORST_SHOWN]:
        first = group.first
        label, colour = SEVERITY[first.severity]
        alone = f"{first.path.rpartition('/')[2]}: {first.message}"
        yield Detail(
            (f"{label} ", colour),
            alone if group.is_single else f"{group.problem} ({len(group.findings):,})",
            first.rule,
        )
    if not one.report.complete:
        yield Detail(("…    ", QUIET), "Still checking")
    elif not one.report.groups:
        yield Detail(("OK   ", GOOD), "Nothing to mend")
    if fullest := one.fullest:
        used = f"{fullest.document.label} is at {fullest.share or 0:.0%} of its load limit"
        yield Detail(("load ", QUIET), used, fullest.brief_amount)
    for store in one.stores:
        members = one.files_of(store)
        aside = f"{store.harness or store.kind}{', read-only' * store.read_only}, {counted(len(members), 'file')}"
        label = store.label if one.site.is_project else fit_path(one.site.place, 40).rstrip()
        yield Detail(("open ", ACCENT), label, aside, (snapshot.memories(store) or members)[0].path)


def draw_detail(detail: Detail, width: int) -> Text:
    aside = f" {detail.aside}" if detail.aside and width >= 60 else ""
    return line(detail.lead, fit(detail.text, width - len(detail.lead[0]) - len(aside) - 1), (aside, QUIET))


class Surveyor:
    """The screen reads these attributes when `changed` is called. Each is replaced whole, never altered."""

    def __init__(self, here: Project, changed: Callable[[], object]) -> None:
        self.sites: list[Site] = []
        self.surveys: dict[Site, Survey] = {}
        self.offers: list[SharedPreference] = []
        self.doing = "looking for stores…"
        self._here, self._changed = here, changed

    def run(self, job: Job) -> None:
        try:
            self.sites = find_sites(self._here)
            self._survey(job, self.sites, "reading", quick=True)
            self.offers = UserLevel(self._here).offers(list(self.surveys.values()))
            self._survey(job, [one.site for one in worst_first(self.surveys.values())], "checking", quick=False)
            self.doing = ""
        except Refusal as refusal:
            self.doing = str(refusal)
        self._changed()

    def _survey(self, job: Job, sites: list[Site], verb: str, *, quick: bool) -> None:
        for done, site in enumerate(sites):
            self.doing = f"{verb} {done + 1}/{len(sites)}…"
            self._changed()
            try:
                found = survey(site, quick=quick, progress=job.check)
            except Cancelled:
                raise
            except Exception as error:  # one project's failure must not hide the others
                found = Survey(site, problem=f"The scan failed: {error!r}")
            self.surveys = {**self.surveys, site: found}


class Chosen(NamedTuple):
    project: Project
    path: str | None = None
    message: str = ""


class Surveyed(Message):
    def can_replace(self, message: Message) -> bool:
        return isinstance(message, Surveyed)


class StoresScreen(InSession, Dialog[Chosen]):
    """`first` is for a start outside any project, where there is nothing to go back to."""

    AUTO_FOCUS = ""
    _job: Job | None = None
    DEFAULT_CSS = """
    StoresScreen #details { height: 9; max-height: 45%; }
    """

    def __init__(self, here: Project, *, first: bool = False) -> None:
        super().__init__()
        self._here, self._first, self._query, self._steered = here, first, "", False
        self._surveyor = Surveyor(here, lambda: self.post_message(Surveyed()))
        self._user_level = UserLevel(here)
        self._answered: dict[str, Workspace] = {}
        """By preference, the workspace whose history has the answer."""
        self.field = Field(placeholder="any words", changed=self._search)
        self.field.display = False
        set_title(self.field, "Search every store")
        self.rows: RowList[StoreItem] = RowList(
            lambda item, width: draw_item(item, width, here.main_root),
            key=key_of,
            selectable=lambda item: not isinstance(item, str),
            moved=self._moved,
            classes="open",
        )
        self.details: RowList[Detail] = RowList(draw_detail, id="details")
        self.parts = (self.field, self.rows, self.details)

    def on_mount(self) -> None:
        self._refill()
        self._job = Job(self._surveyor.run)

    def on_unmount(self) -> None:
        if self._job:
            self._job.cancel()

    def on_surveyed(self) -> None:
        self._refill()

    def hints(self) -> Hints:
        item = self.rows.current
        leave = ("quit", "quit") if self._first else ("cancel", "back")
        if self.focused:
            return (("↑↓", "choose"), ("open", "open"), ("cancel", "clear"))
        if isinstance(item, SharedPreference):
            return (("apply", "move to your own instructions"), ("dismiss", "do not offer again"), leave)
        rehome = [("move", "rehome")] if isinstance(item, Survey) and item.site.is_orphaned else []
        return (("open", "open"), *rehome, ("tab", "its stores"), ("filter", "search all"), leave)

    def _refill(self) -> None:
        surveys, doing = worst_first(self._surveyor.surveys.values()), self._surveyor.doing
        items: list[StoreItem]
        if self._query:
            items = [Hit(*found) for found in search_everywhere(surveys, self._query)]
            title = counted(len(items), "match", "matches")
        else:
            offers = [offer for offer in self._surveyor.offers if offer.text not in self._answered]
            items = ["", *surveys] if surveys else []
            items += ["── the same preference in several projects ──", *offers] if offers else []
            title = f"This machine: {counted(len(surveys), 'project')}, worst first"
        self.rows.set_title(f"{title} · {doing}" if doing else title)
        self.rows.empty = (
            "" if doing else "No match." if self._query else "No agent memory found. `memtend demo` shows an example."
        )
        self.rows.fill(items, keep=self._steered)
        if not self._steered and not self._first:
            self.rows.go_to(lambda item: isinstance(item, Survey) and item.site.project.root == self._here.main_root)
        if surveys and not self._answered and not self._query and self.is_active:
            worst = surveys[0]
            advice = f"Start with {worst.site.name}: {worst.state}."
            self.shell.say(advice if worst.needs_attention else "" if doing else "Nothing needs mending.")
        self._show_details(keep=True)

    def _moved(self) -> None:
        self._steered = True
        self._show_details(keep=False)

    def _show_details(self, *, keep: bool) -> None:
        title, details = details_of(self.rows.current or "")
        self.details.set_title(title)
        self.details.fill(details, keep=keep)
        self.show_hints()

    def _search(self, query: str) -> None:
        self._query, self._steered = query.strip(), False
        self.shell.say("")
        self._refill()

    def do_right(self) -> None:
        self._steered = True
        super().do_right()

    def do_filter(self) -> None:
        self.field.display = True
        self.activate(self.rows)
        self.set_focus(self.field)

    def do_cancel(self) -> None:
        if not self.field.display:
            self.dismiss(None)
            return
        self.set_focus(None)
        self.field.value, self.field.display = "", False
        self._search("")

    def do_quit(self) -> None:
        self.dismiss(None)
        if self._first:
            self.app.exit()

    async def do_open(self) -> None:
        item, detail = self.rows.current, self.details.current if self.box is self.details else None
        if isinstance(item, Hit):
            self.dismiss(Chosen(item.survey.site.project, item.document.path))
        elif isinstance(item, Survey):
            self.dismiss(Chosen(item.site.project, detail.path if detail else None))
        elif item:
            await self.do_apply()

    async def do_move(self) -> None:
        stranded = self.rows.current
        if not isinstance(stranded, Survey) or not stranded.site.is_orphaned:
            raise Refusal("Only a stranded store can be rehomed.")
        homes = likely_homes(stranded, worst_first(self._surveyor.surveys.values()), self._surveyor.sites)
        choices = [*((f"{site.name}\t{site.place}", site.project.root) for site in homes), ("Another folder…", "?")]
        folder = await self.shell.choose(f"Where is {stranded.site.name} now?", choices)
        if folder == "?":
            folder = await self.shell.ask_text("The project's folder", "~/")
        if not folder:
            return
        here = self._here
        project = Workspace.open(cwd=Workspace(here).absolute(folder), environment=dict(here.environment)).project
        workspace, intent = rehoming(stranded.site.project.root, project)
        if await self.shell.carry_out(intent, review=True, elsewhere=workspace):
            self.dismiss(Chosen(project, message=f"Applied: {intent.title}. u undoes it."))

    async def do_apply(self) -> None:
        offer = self.rows.current
        if not isinstance(offer, SharedPreference):
            raise Refusal("There is no change to apply here. Enter opens it.")
        await self._answer(offer, self._user_level.accepting(offer), Workspace(self._here), review=True)

    async def do_dismiss(self) -> None:
        offer = self.rows.current
        if isinstance(offer, SharedPreference):
            await self._answer(offer, self._user_level.declining(offer), self._user_level.workspace, review=False)

    async def _answer(self, offer: SharedPreference, intent: Intent, workspace: Workspace, *, review: bool) -> None:
        if await self.shell.carry_out(intent, review=review, elsewhere=workspace):
            self._answered[offer.text] = workspace
            self._refill()
            self.shell.say(f"{intent.title}. u undoes it.")

    async def do_undo(self) -> None:
        if not self._answered:
            raise Refusal("Nothing to undo here.")
        reversal = await self.shell.write([*self._answered.values()][-1].history.undo)
        self._answered.popitem()
        self._refill()
        self.shell.say(f"{reversal.plan.title}.")


async def do_stores(shell: Session) -> None:
    """Choose among the machine's stores, and open one."""
    here = shell.workspace.project
    chosen = await shell.ask(StoresScreen(here, first=shell.ready and is_outside_project(shell.snapshot)))
    shell.say("")
    if chosen is None:
        return
    if (chosen.project.root, chosen.project.focus) != (here.root, here.focus):
        await shell.open_workspace(Workspace(chosen.project))
    else:
        shell.scanner.request()
    shell.say(chosen.message or f"Opened {chosen.project.name}. o lists every store.")
    if chosen.path:
        shell.select(chosen.path)
        await shell.open_view("index")
