"""The routing wizard: a fact, where it applies, and the change that would file it."""

import asyncio
from collections.abc import Awaitable, Sequence
from functools import partial
from typing import ClassVar, cast

from textual.app import ComposeResult
from textual.containers import Container, Vertical

from memtend_engine import Refusal
from memtend_engine.features.routing import (
    Case,
    FactReading,
    Filing,
    as_case,
    as_suggested,
    checked,
    fact_at,
    filing_intent,
    lesson_at,
    movable_lines,
    placements,
    project_case,
    read_fact,
    unplaced,
    updates,
)
from memtend_engine.matching import Match
from memtend_engine.reading import lasting_lines, other_lines
from memtend_engine.store import STAR_MEANINGS, TYPE_MEANINGS, require_archivable
from memtend_tui.jobs import in_thread
from memtend_tui.session.session import Session, View
from memtend_tui.views.route.boxes import FactEditor, FilingPreview, ask_detail, ask_open_details, draw_match
from memtend_tui.widgets.box import Box, set_title
from memtend_tui.widgets.choices import Choices, Option
from memtend_tui.widgets.editor import Editor
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import WIDE, Hints

_BLANK = Filing("", Case.WORLD)
_TYPING_PAUSE = 0.08
_STRAY_KEYS = frozenset("12345678?q")
_MATCHES_BESIDE_CHOICES = 2
_WORTH_THE_ROOM = 70
_KINDS = {
    "i": (Case.PROJECT, "instruction"),
    "r": (Case.RULE, "rule"),
    "v": (Case.PREFERENCE, "preference"),
    "s": (Case.WORKFLOW, "skill"),
    "c": (Case.SCHEDULE, "schedule"),
    "o": (Case.DOC, "doc page"),
    "w": (Case.WORLD, "knowledge"),
    "d": (Case.DECISION, "decision"),
    "b": (Case.BELIEF, "belief"),
    "t": (Case.TOOL, "tool"),
}
_ANSWERS = {"f": "some_files", "p": "this_project", "m": "all_projects", "y": "memory", "x": "unwritten"}
_ANSWERS |= {key: f"kind:{key}" for key in _KINDS}


class RoutePane(View):
    DEFAULT_CSS = """
    RoutePane FactEditor, RoutePane FactEditor:focus { height: auto; min-height: 3; max-height: 5; padding: 0 1; }
    RoutePane #asking { height: auto; }
    .wide RoutePane #asking { width: 68; height: 1fr; }
    """
    COMMANDS_HERE: ClassVar = {"write_long": "Write the fact on several lines"}

    def __init__(self) -> None:
        super().__init__()
        self.fact = FactEditor(lambda: self.shell.act("open"))
        self.where, self.kinds = Choices(rows=1), Choices()
        self.matches: RowList[Match] = RowList(
            lambda match, width: draw_match(self.shell.snapshot, match, width),
            title="Already written down?",
            classes="open",
        )
        self.preview = FilingPreview()
        self._asking = Vertical(self.where, self.kinds, self.matches, id="asking")
        self._draft = _BLANK
        self._chosen: Filing | None = None
        """What `a` would apply. There is none until the fact has been entered."""
        self._reading: FactReading | None = None
        self._is_suggested = self._is_memory = False
        self.came_from = "index"

    def compose(self) -> ComposeResult:
        yield self.fact
        with Container(classes="split"):
            yield from (self._asking, self.preview.box)

    def own_keys(self) -> dict[str, str]:
        """The letters keep their usual meanings until there is a question to answer."""
        return _ANSWERS if self._chosen else {}

    @property
    def _filing(self) -> Filing:
        if self._chosen is None:
            raise Refusal("Type a fact and press enter first.")
        return self._chosen

    @property
    def _is_repeat(self) -> bool:
        return any(match.score >= _WORTH_THE_ROOM for match in self.matches.items)

    @property
    def _is_typing(self) -> bool:
        return self.screen.focused is self.fact

    @property
    def _stray_key(self) -> str:
        """Someone who goes through the views by number types the next one here. But a fact may start with a digit."""
        return self.fact.text if self.fact.text in _STRAY_KEYS else ""

    def boxes(self) -> Sequence[Box]:
        return [self.preview.box]

    def typing_keys(self) -> frozenset[str]:
        return frozenset()

    def hints(self) -> Hints:
        if self._chosen:
            onward = "update that, or other places" if self._is_repeat else "other places"
            return (("apply", "apply"), ("open", onward), ("edit", "details"), ("cancel", "back"))
        if self._is_typing:
            return (("open", "next"), ("cancel", "stop typing"))
        return (("edit", "type"), ("open", "next"), ("cancel", "clear"), ("undo", "undo"), ("1-8", "views"))

    def menu(self) -> Hints:
        if not self._chosen:
            return (("edit", "Type the fact"), ("write_long", self.COMMANDS_HERE["write_long"]))
        return (
            ("apply", "File the fact as shown"),
            ("open", "Choose another place, or update a similar passage"),
            ("edit", "Change its title, reason or other details"),
            ("priority", "Give the memory a star"),
            ("back", "Reword the fact"),
            ("unwritten", "Write nothing"),
        )

    # Drawing

    def on_show(self) -> None:
        # Before the first scan too, or the fact's letters would be taken for keys.
        if not self.shell.ready:
            self.entered()

    def entered(self) -> None:
        self._show()
        if not self._chosen:
            self.screen.set_focus(self.fact)

    def on_descendant_focus(self) -> None:
        self.fact.placeholder = "Type or paste a fact"

    def on_descendant_blur(self) -> None:
        self.fact.placeholder = "Press enter to type a fact. Until then, letters are commands."

    def refill(self) -> None:
        self._look_ahead()

    def begin(self, filing: Filing = _BLANK) -> None:
        """Start afresh, or from something that is already written."""
        if not Editor.can_hold(filing.text):
            raise Refusal("That text has line breaks which the wizard would change; use `memtend route --move`")
        self._draft, self._chosen, self._reading, self.fact.text = filing, None, None, filing.text
        if filing.text:
            self._accept_fact()
        else:
            self.entered()

    def start_new(self) -> None:
        """A half-typed fact is kept."""
        if self._draft.taken_from:
            self.begin()
        else:
            self.do_back()

    def _show(self) -> None:
        draft, filing = self._draft, self._chosen
        source = f"{'Moving' if draft.origin else 'A lesson'} from {draft.taken_from.rpartition('/')[2]}"
        set_title(self.fact, source if draft.taken_from else "The fact")
        self.fact.can_focus, self.where.display, self.kinds.display = not filing, bool(filing), False
        if filing:
            is_scoped = filing.case is Case.SCOPED and not filing.type and not filing.everywhere
            self.kinds.display = not (is_scoped or filing.everywhere)
            files = f"some files: {' '.join(filing.paths)} (f changes them)" if is_scoped else "some files"
            reach = [
                Option("f", files, is_scoped),
                Option("p", "this project", self.kinds.display),
                Option("m", "all my projects", filing.everywhere),
            ]
            self.where.show("Where does it apply?", reach)
            kinds = [
                Option(key, name, case is filing.case and not self._is_memory) for key, (case, name) in _KINDS.items()
            ]
            self.kinds.show(
                "What is it?", [*kinds, Option("y", "memory", self._is_memory), Option("x", "write nothing")]
            )
        self._show_matches()
        self._look_ahead()

    def _show_matches(self) -> None:
        similar = self._reading.similar if self._reading else []
        has_room = not self._chosen or self.size.width >= WIDE
        self.matches.fill([m for m in similar if has_room or m.score >= _WORTH_THE_ROOM], keep=False)
        self.matches.display, self.matches.lit = bool(self.matches.items), False
        self._asking.display = self.where.display or self.matches.display
        self.on_resize()

    def on_resize(self) -> None:
        """The list takes only the rows it needs, unless it has a column to itself."""
        is_wide, most = self.size.width >= WIDE, _MATCHES_BESIDE_CHOICES if self._chosen else self.size.height // 2
        self.matches.styles.height = "1fr" if is_wide else max(1, min(len(self.matches.items), most)) + 1
        self.matches.set_class(not is_wide, "open")

    def on_text_area_changed(self) -> None:
        if not self._chosen:
            if self._is_typing and self.fact.text:
                self.shell.forget_refusal()
            self._look_ahead(_TYPING_PAUSE)

    def _look_ahead(self, pause: float = 0) -> None:
        if self.shell.ready:
            self.preview.outdate()
            self.in_background("preview", partial(self._foresee, pause))

    async def _foresee(self, pause: float) -> None:
        await asyncio.sleep(pause)
        snapshot, filing = self.shell.snapshot, self._chosen
        if filing:
            why = self._reading.suggestion if self._reading and self._is_suggested else None
            await self.preview.show(self.shell, filing, why, is_review=True)
            return
        filing = self._draft._replace(text=self.fact.text)
        is_fact = bool(filing.text.strip()) and not self._stray_key
        self._reading = await in_thread(read_fact, snapshot, filing) if is_fact else None
        self._show_matches()
        if self._reading:
            why = self._reading.suggestion
            await self.preview.show(
                self.shell, await in_thread(as_suggested, snapshot, filing, why), why, is_review=False
            )
        elif self._stray_key:
            self.preview.explain_key(self._stray_key)
        else:
            self.preview.introduce(snapshot.find(filing.lesson_of))

    # Answers

    def _accept_fact(self) -> None:
        filing = self._draft._replace(text=checked(self.fact.text))
        self._reading = read_fact(self.shell.snapshot, filing)
        self.screen.set_focus(None)
        self._choose(as_suggested(self.shell.snapshot, filing, self._reading.suggestion), is_suggested=True)
        self.shell.say("Nothing is written until you press a.")

    def _choose(self, filing: Filing, *, is_suggested: bool = False, is_memory: bool = False) -> None:
        self._chosen, self._is_suggested, self._is_memory = filing, is_suggested, is_memory
        self.shell.forget_refusal()
        self._show()

    async def _complete(self, filing: Filing, *, is_memory: bool = False) -> None:
        if answered := await ask_open_details(self.shell, filing):
            self._choose(answered, is_memory=is_memory)

    def _kind(self, case: Case) -> Awaitable[None] | None:
        filing = as_case(self.shell.snapshot, self._filing, case)
        if case is Case.SCHEDULE:
            return self._complete(filing)
        self._choose(filing)
        return None

    def do_kind(self, key: str) -> Awaitable[None] | None:
        return self._kind(_KINDS[key][0])

    def do_some_files(self) -> Awaitable[None] | None:
        filing = self._filing
        is_showing = filing.case is Case.SCOPED and not filing.type
        return self._kind(Case.SCOPED) if filing.paths and not is_showing else self._ask_files()

    async def _ask_files(self) -> None:
        typed = await self.shell.ask_text("Which files?", " ".join(self._filing.paths), "such as src/** or db/*.sql")
        if typed and typed.split():
            self._choose(as_case(self.shell.snapshot, self._filing._replace(paths=tuple(typed.split())), Case.SCOPED))

    def do_this_project(self) -> None:
        if self._reading and not self.kinds.display:
            self._choose(as_case(self.shell.snapshot, self._filing, project_case(self._reading.suggestion)))

    def do_all_projects(self) -> None:
        self._choose(unplaced(self._filing)._replace(case=Case.PREFERENCE, everywhere=True))

    async def do_memory(self) -> None:
        if kind := await self.shell.choose("What type?", [(f"{t}\t{about}", t) for t, about in TYPE_MEANINGS.items()]):
            await self._complete(unplaced(self._filing)._replace(type=kind), is_memory=True)

    async def do_priority(self) -> None:
        filing = self._filing
        if not filing.type:
            raise Refusal("Only a memory has a star. Press y to make it one.")
        stars = [(f"{s or 'No star'}\t{meaning}", filing._replace(priority=s)) for s, meaning in STAR_MEANINGS.items()]
        if starred := await self.shell.choose("How early should it be read?", stars):
            self._choose(starred, is_memory=self._is_memory)

    def do_unwritten(self) -> None:
        self._finish()
        self.shell.say("Nothing was written.")

    def do_open(self) -> Awaitable[None] | None:
        if self._chosen:
            return self._ask_place(self._chosen)
        if self.fact.text.strip() or self._is_typing:
            self._accept_fact()
        else:
            self.entered()
        return None

    async def _ask_place(self, filing: Filing) -> None:
        snapshot = self.shell.snapshot
        places: list[tuple[str, Filing | Match]] = [*placements(snapshot, unplaced(filing))]
        found = self._reading.similar if self._reading else []
        similar = [(f"Update {snapshot.project.short(m.path).rpartition('/')[2]}:{m.line}\t{m.text}", m) for m in found]
        places = [*similar, *places] if self._is_repeat else [*places, *similar]
        place = await self.shell.choose("Where should it go?", places)
        if isinstance(place, Match):
            ways: list[tuple[str, Filing | Match]] = [
                *updates(snapshot, filing, place),
                ("Open it in the editor", place),
            ]
            place = await self.shell.choose("Update it how?", ways, place.text)
        if isinstance(place, Match):
            await self.shell.edit(place.path, place.line)
        elif place:
            await self._complete(place, is_memory=bool(place.type))

    def do_edit(self) -> Awaitable[None] | None:
        if self._chosen:
            return self._change_detail()
        self.entered()
        return None

    async def _change_detail(self) -> None:
        if filing := await ask_detail(self.shell, self._filing, None):
            self._choose(filing, is_memory=self._is_memory)

    async def do_write_long(self) -> None:
        if (text := await self.shell.edit_text("The fact", self.fact.text)) is not None:
            self.fact.text = text
            self._accept_fact()

    async def do_apply(self) -> None:
        filing = self._filing
        shown = await self.preview.settled(filing)
        if self._chosen != filing:
            return
        if await self.shell.carry_out(
            filing_intent(filing), review=False, shown=shown.preview, warnings=shown.warnings
        ):
            self._finish()

    def _finish(self) -> None:
        """A lesson was kept in the middle of something else, which the user goes back to."""
        is_lesson = bool(self._draft.lesson_of)
        self.begin()
        self.screen.set_focus(None)
        if is_lesson:
            self.shell.guarded(partial(self.shell.open_view, self.came_from))

    def do_back(self) -> None:
        self._chosen = None
        self.entered()

    def do_cancel(self) -> None:
        if self._is_typing:
            if self._stray_key:
                self.fact.text = ""
            self.screen.set_focus(None)
        elif self._chosen and not self._draft.taken_from:
            self.do_back()
        else:
            self._finish()


async def _wizard(shell: Session) -> RoutePane:
    return cast(RoutePane, await shell.open_view("route"))


async def do_new(shell: Session) -> None:
    """Open the routing wizard, ready for a fact."""
    (await _wizard(shell)).start_new()


async def do_move(shell: Session) -> None:
    """Take the selected memory, or one line of the selected file, through the routing wizard."""
    document, number = shell.document, None
    if lines := sorted(movable_lines(document), key=lambda n: n != shell.selected_line):
        number = await shell.choose(f"Move which line of {document.label}?", [(document.line(n), n) for n in lines])
        if number is None:
            return
    filing = fact_at(shell.snapshot, document.path, number)
    (await _wizard(shell)).begin(filing)


async def do_lesson(shell: Session) -> None:
    """File one line of the selected note through the routing wizard, and archive the note in the same operation."""
    note, came_from = shell.document, shell.view
    require_archivable(note)
    likely = [(text, lesson_at(note, line, text)) for line, text in lasting_lines(note)]
    others = [(text, lesson_at(note, line, text)) for line, text in other_lines(note)]
    choices = [*likely, ("Type it in your own words", ""), *others]
    guess = "The likeliest lines come first." if likely else "No line reads like a lesson."
    message = f"The line is filed where agents will find it, and the note is archived. {guess}"
    if (text := await shell.choose(f"What lasts of {note.label}?", choices, message)) is None:
        return
    pane = await _wizard(shell)
    pane.came_from = "index" if came_from == "route" else came_from
    pane.begin(Filing(text, Case.WORLD, lesson_of=note.path))
