"""The routing wizard: a fact, its layer, its kind, its place, and the review."""

import asyncio
from collections.abc import Awaitable, Sequence
from functools import partial
from typing import cast

from textual.app import ComposeResult
from textual.containers import Container, Vertical

from memtend_engine import Refusal
from memtend_engine.features.routing import (
    Case,
    FactReading,
    Filing,
    WizardAnswer,
    WizardState,
    WizardStep,
    checked,
    fact_at,
    filing_intent,
    first_steps,
    lesson_at,
    movable_lines,
    open_details,
    question,
    read_fact,
)
from memtend_engine.matching import Match
from memtend_engine.reading import lasting_lines, other_lines
from memtend_engine.store import require_archivable
from memtend_tui.jobs import in_thread
from memtend_tui.session.session import Session, View
from memtend_tui.views.route.boxes import (
    FactEditor,
    FilingPreview,
    ask_detail,
    ask_open_details,
    crumbs,
    draw_answer,
    draw_match,
)
from memtend_tui.widgets.box import Box, set_title
from memtend_tui.widgets.editor import Editor
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import WIDE, Hints

_BLANK = WizardState(WizardStep.FACT, Filing("", Case.WORLD))
_PROMPT = "Type or paste a fact"
_TYPING_PAUSE = 0.08
_STRAY_KEYS = frozenset("12345678?q")


class RoutePane(View):
    DEFAULT_CSS = """
    RoutePane FactEditor, RoutePane FactEditor:focus { height: auto; min-height: 3; max-height: 5; padding: 0 1; }
    RoutePane #asking { height: auto; }
    .wide RoutePane #asking { width: 68; height: 1fr; }
    """
    COMMANDS_HERE = {"write_long": "Write the fact on several lines"}  # noqa: RUF012

    def __init__(self) -> None:
        super().__init__()
        self.fact = FactEditor(lambda: self.shell.act("open"))
        self.fact.placeholder = _PROMPT
        self.answers: RowList[WizardAnswer | None] = RowList(draw_answer, moved=self._look_ahead, classes="open")
        self.matches: RowList[Match] = RowList(
            lambda match, width: draw_match(self.shell.snapshot, match, width),
            title="Already written down?",
            classes="open",
        )
        self.preview = FilingPreview()
        self._asking = Vertical(self.answers, self.matches, id="asking")
        self._trail = [_BLANK]
        self._cursors: dict[int, int] = {}
        self._reading: FactReading | None = None
        self._busy = False
        self.came_from = "index"

    def compose(self) -> ComposeResult:
        yield self.fact
        with Container(classes="split"):
            yield from (self._asking, self.preview.box)

    @property
    def _state(self) -> WizardState:
        return self._trail[-1]

    @property
    def _is_typing(self) -> bool:
        return self.screen.focused is self.fact

    @property
    def _stray_key(self) -> str:
        """Someone who goes through the views by number types the next one here. But a fact may start with a digit."""
        return self.fact.text if self.fact.text in _STRAY_KEYS else ""

    def boxes(self) -> Sequence[Box]:
        # While the app closes, no box counts as displayed, and a preview may still arrive.
        return [*(box for box in (self.answers, self.matches) if box.display), self.preview.box]

    def typing_keys(self) -> frozenset[str]:
        return frozenset()

    def hints(self) -> Hints:
        step = self._state.step
        if step is WizardStep.FACT and self._is_typing:
            return (("open", "next"), ("cancel", "stop typing"))
        if step is WizardStep.FACT:
            return (("edit", "type"), ("open", "next"), ("cancel", "clear"), ("undo", "undo"), ("1-8", "views"))
        if step is WizardStep.REVIEW:
            return (
                ("open", "apply"),
                ("j/k", "scroll"),
                ("rename", "title"),
                ("edit", "details"),
                ("back", "elsewhere"),
            )
        can_update = step is WizardStep.LAYER and self.matches.display
        update = [("tab", "update one instead")] if can_update and self.box is not self.matches else []
        if can_update and self.box is self.matches:
            update = [("shift+tab", "file it anew")]
        going_on = "update this one" if can_update and self.box is self.matches else "next"
        return (("j/k", "choose"), ("open", going_on), *update, ("back", "back"), ("cancel", "cancel"))

    # Drawing

    def on_show(self) -> None:
        # Before the first scan too, or the fact's letters would be taken for keys.
        if not self.shell.ready:
            self.entered()

    def entered(self) -> None:
        self._show()
        if self._state.step is WizardStep.FACT:
            self.screen.set_focus(self.fact)

    def refill(self) -> None:
        self._look_ahead()

    def begin(self, filing: Filing | None = None) -> None:
        """Start afresh, or from something that is already written."""
        if filing and not Editor.can_hold(filing.text):
            raise Refusal("That text has line breaks which the wizard would change; use `memtend route --move`")
        self._trail, self._reading = [WizardState(WizardStep.FACT, filing) if filing else _BLANK], None
        self.fact.placeholder = _PROMPT
        self.fact.text = self._state.filing.text
        if filing and filing.text:
            self._accept_fact()
        else:
            self.entered()

    def start_new(self) -> None:
        """A half-typed fact is kept."""
        if self._state.filing.taken_from:
            self.begin()
        else:
            del self._trail[1:]
            self.entered()

    def _show(self) -> None:
        state, reading = self._state, self._reading
        filing = self._trail[0].filing
        source = f" · {'moving' if filing.origin else 'a lesson'} from {filing.taken_from.rpartition('/')[2]}"
        set_title(self.fact, crumbs(state.step) + (source if filing.taken_from else ""))
        self.fact.can_focus = state.step is WizardStep.FACT
        self.answers.display = state.step not in (WizardStep.FACT, WizardStep.REVIEW)
        if self.answers.display and reading:
            asked = question(self.shell.snapshot, state, reading.suggestion)
            rows: list[WizardAnswer | None] = [*([None] if asked.chosen is None else []), *asked.answers]
            self.answers.set_title(asked.title)
            self.answers.fill(rows, keep=False)
            chosen = rows[min(self._cursors.get(len(self._trail), asked.chosen or 0), len(rows) - 1)]
            self.answers.go_to(lambda row: row is chosen)
        self._show_matches()
        self._look_ahead()

    def _show_matches(self) -> None:
        state = self._state
        similar = self._reading.similar if self._reading and state.step in (WizardStep.FACT, WizardStep.LAYER) else []
        self.matches.fill([state.match] if state.match else similar, keep=False)
        self.matches.display = bool(self.matches.items)
        self.on_resize()
        self._asking.display = self.answers.display or self.matches.display
        is_repeat = state.step is WizardStep.LAYER and bool(similar) and similar[0].is_same
        self.activate(self.matches if is_repeat else self.boxes()[0])
        if state.step is WizardStep.FACT:
            self.matches.lit = False
            for box in self.boxes():
                box.remove_class("active")

    def on_resize(self) -> None:
        """The lists take only the rows they need, unless they have a column to themselves."""
        last = self.matches if self.matches.display else self.answers
        for box in (self.answers, self.matches):
            fills_column = box is last and self.size.width >= WIDE
            box.styles.height = "1fr" if fills_column else max(2, min(len(box.items) + 1, self.size.height // 2))
            box.set_class(not fills_column, "open")

    def on_text_area_changed(self) -> None:
        if self._state.step is WizardStep.FACT:
            if self._is_typing and self.fact.text:
                self.shell.forget_refusal()
            self._look_ahead(_TYPING_PAUSE)

    def _look_ahead(self, pause: float = 0) -> None:
        if self.shell.ready:
            self.preview.outdate()
            self.in_background("preview", partial(self._foresee, pause))

    async def _foresee(self, pause: float) -> None:
        await asyncio.sleep(pause)
        snapshot, state = self.shell.snapshot, self._state
        if state.step is WizardStep.FACT:
            filing = state.filing._replace(text=self.fact.text)
            is_fact = bool(filing.text.strip()) and not self._stray_key
            self._reading = await in_thread(read_fact, snapshot, filing) if is_fact else None
            self._show_matches()
            state = WizardState(WizardStep.LAYER, filing)
        if self._reading is None and self._stray_key:
            self.preview.explain_key(self._stray_key)
        elif self._reading is None:
            self.preview.introduce(snapshot.find(state.filing.lesson_of or ""))
        else:
            answer = self.answers.current if self.answers.display else None
            await self.preview.show(self.shell, state, answer.then if answer else state, self._reading.suggestion)

    # Keys

    def do_open(self) -> Awaitable[None] | None:
        state = self._state
        if state.step is WizardStep.FACT and not self.fact.text.strip() and not self._is_typing:
            self.entered()
        elif state.step is WizardStep.FACT:
            self._accept_fact()
        elif state.step is WizardStep.REVIEW:
            return self.do_apply()
        elif self.box is self.matches and state.step is WizardStep.LAYER:
            self._go(WizardState(WizardStep.UPDATE, state.filing, self.matches.current))
        elif answer := self.answers.current:
            return self._answer(answer.then)
        else:
            raise Refusal("The wording does not settle it. Choose a layer with j and k.")
        return None

    def _accept_fact(self) -> None:
        filing = self._state.filing._replace(text=checked(self.fact.text))
        self._reading, self._cursors = read_fact(self.shell.snapshot, filing), {}
        self.screen.set_focus(None)
        *passed, last = first_steps(self.shell.snapshot, filing, self._reading)
        self._trail += passed
        self._go(last)
        if passed:
            self._cursors, self.preview.unasked = {}, last

    def _go(self, state: WizardState) -> None:
        self._cursors = {n: at for n, at in self._cursors.items() if n < len(self._trail)}
        self._cursors[len(self._trail)] = self.answers.cursor
        self._trail.append(state)
        self.shell.say("Nothing is written until you apply the review.")
        self._show()

    def _answer(self, state: WizardState) -> Awaitable[None] | None:
        if state.step is WizardStep.EDIT and state.match:
            return self.shell.edit(state.match.path, state.match.line)
        if state.step is WizardStep.REVIEW and open_details(state.filing):
            return self._complete(state)
        if state.step is WizardStep.UNWRITTEN:
            self._finish()
            self.shell.say("Nothing was written.")
        elif state.step is WizardStep.REPHRASE:
            self.begin(_BLANK.filing._replace(lesson_of=state.filing.lesson_of))
            self.fact.placeholder = "What was not obvious about it?"
            self.shell.say(f"The repository records: {state.filing.text}")
        else:
            self._go(state)
        return None

    async def _complete(self, state: WizardState) -> None:
        if filing := await ask_open_details(self.shell, state.filing):
            self._go(state._replace(filing=filing))

    async def _change_detail(self, field: str | None) -> None:
        if self._state.step is not WizardStep.REVIEW:
            raise Refusal("The title and the other details are changed at the review.")
        if filing := await ask_detail(self.shell, self._state.filing, field):
            self._trail[-1] = self._state._replace(filing=filing)
            self._look_ahead()

    async def do_rename(self) -> None:
        await self._change_detail("title")

    def do_edit(self) -> Awaitable[None] | None:
        if self._state.step is WizardStep.REVIEW:
            return self._change_detail(None)
        del self._trail[1:]
        self.entered()
        return None

    async def do_write_long(self) -> None:
        if (text := await self.shell.edit_text("The fact", self.fact.text)) is not None:
            self.fact.text = text
            del self._trail[1:]
            self._accept_fact()

    async def do_apply(self) -> None:
        state, shell = self._state, self.shell
        if state.step is not WizardStep.REVIEW:
            raise Refusal("There is nothing to apply before the review.")
        if self._busy:
            return
        self._busy = True
        try:
            shown = await self.preview.settled(state)
            if self._state != state:
                return
            intent = filing_intent(state.filing)
            if await shell.carry_out(intent, review=not shown.preview, shown=shown.preview, warnings=shown.warnings):
                self._finish()
        finally:
            self._busy = False

    def _finish(self) -> None:
        """A lesson was kept in the middle of something else, which the user goes back to."""
        is_lesson = bool(self._state.filing.lesson_of)
        self.begin()
        self.screen.set_focus(None)
        if is_lesson:
            self.shell.guarded(partial(self.shell.open_view, self.came_from))

    def do_back(self) -> None:
        if len(self._trail) > 1:
            self._trail.pop()
        self.entered()

    def do_cancel(self) -> None:
        if self._is_typing:
            if self._stray_key:
                self.fact.text = ""
            self.screen.set_focus(None)
        elif len(self._trail) > 1 and not self._state.filing.taken_from:
            del self._trail[1:]
            self._show()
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
