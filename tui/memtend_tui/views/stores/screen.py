"""Every store on the machine, worst first. The answer is where to go."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.app import ComposeResult
from textual.message import Message

from memtend_engine import Refusal
from memtend_engine.features.stores import SharedPreference
from memtend_engine.machine import Survey, UserLevel, likely_homes, rehoming, search_everywhere
from memtend_engine.model import Project
from memtend_engine.plans import Intent
from memtend_engine.text import counted
from memtend_engine.workspace import Workspace
from memtend_tui.session.session import InSession
from memtend_tui.views.stores.rows import Detail, Hit, StoreItem, details_of, draw_detail, draw_item, key_of
from memtend_tui.views.stores.surveyor import Surveyor
from memtend_tui.widgets.box import Box, set_title
from memtend_tui.widgets.field import Field
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Dialog, Hints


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
    DEFAULT_CSS = """
    StoresScreen #details { height: 9; max-height: 45%; }
    """

    def __init__(self, here: Project, *, first: bool = False) -> None:
        super().__init__()
        self._here, self._first, self._query, self._steered = here, first, "", False
        self._surveyor = Surveyor(here, lambda: self.post_message(Surveyed()))
        self._user_level = UserLevel(here)
        self._answered: list[str] = []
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

    def content(self) -> ComposeResult:
        yield from (self.field, self.rows, self.details)

    def on_mount(self) -> None:
        self._refill()
        self._surveyor.start()

    def on_unmount(self) -> None:
        self._surveyor.stop()

    def on_surveyed(self) -> None:
        self._refill()

    def boxes(self) -> Sequence[Box]:
        return (self.rows, self.details)

    def hints(self) -> Hints:
        item = self.rows.current
        leave = ("quit", "quit") if self._first else ("cancel", "back")
        if self.focused:
            return (("↑↓", "choose"), ("open", "open"), ("cancel", "clear"))
        if isinstance(item, SharedPreference):
            return (("apply", "add to your own instructions"), ("dismiss", "do not offer again"), leave)
        rehome = [("move", "rehome")] if isinstance(item, Survey) and item.site.is_orphaned else []
        return (("open", "open"), *rehome, ("tab", "its stores"), ("filter", "search all"), leave)

    @property
    def _surveys(self) -> list[Survey]:
        listed = (one for one in self._surveyor.surveys.values() if one.is_worth_listing)
        return sorted(listed, key=lambda one: one.rank)

    def _refill(self) -> None:
        surveys, doing = self._surveys, self._surveyor.doing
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
        homes = likely_homes(stranded, self._surveys, self._surveyor.sites)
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
        if isinstance(offer, SharedPreference):
            await self._answer(offer, self._user_level.accepting(offer), review=True)

    async def do_dismiss(self) -> None:
        offer = self.rows.current
        if isinstance(offer, SharedPreference):
            await self._answer(offer, self._user_level.declining(offer), review=False)

    async def _answer(self, offer: SharedPreference, intent: Intent, *, review: bool) -> None:
        # Opened afresh, since an earlier answer may have made the file.
        if await self.shell.carry_out(intent, review=review, elsewhere=UserLevel(self._here).workspace):
            self._answered.append(offer.text)
            self._refill()
            self.shell.say(f"{intent.title}. u undoes it.")

    async def do_undo(self) -> None:
        if not self._answered:
            raise Refusal("Nothing to undo here.")
        reversal = await self.shell.write(self._user_level.workspace.history.undo)
        self._answered.pop()
        self._refill()
        self.shell.say(f"{reversal.plan.title}.")
