"""The queue, worst first. Under it stand the words concerned, the proof, and the change or the choices."""

import time
from collections.abc import Mapping, Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from memtend_engine import Refusal
from memtend_engine.audit import SNOOZE_DAYS, Choice, Group, accepting_habit, column_of, dismissal, has_tag
from memtend_engine.features.changes import is_new
from memtend_engine.findings import Finding, Tag
from memtend_engine.model import Snapshot
from memtend_engine.store import short_name
from memtend_engine.text import counted
from memtend_tui.keymap import VIEWS, titled
from memtend_tui.session.session import View
from memtend_tui.views.triage.fixes import FixPreview, Planned, Subject
from memtend_tui.views.triage.offer import Offer
from memtend_tui.views.triage.queue import (
    Queue,
    detail_lines,
    detail_title,
    draw_group,
    empty_lines,
    is_cut,
    memory_lines,
)
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.choices import Choices, Option
from memtend_tui.widgets.diff import READING_SECONDS, UNSEEN
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.rows import RowList, Ticks
from memtend_tui.widgets.screens import WIDE, Hints
from memtend_tui.widgets.text import QUIET, line

_SMALL_GROUP = 10
_PICK = "Press the key of a choice to see its change here. Nothing is written until you press a."
_ROWS_ABOVE_A_PROPOSAL = 3


class TriagePane(View):
    DEFAULT_CSS = """
    TriagePane #listing { height: 6fr; }
    TriagePane #detail { height: 15fr; }
    TriagePane #queue { height: 3fr; }
    TriagePane #memory { height: 2fr; }
    TriagePane #why { height: 5fr; }
    TriagePane #fix { height: 6fr; }
    .wide TriagePane #listing, .wide TriagePane #detail { height: 1fr; width: 1fr; }
    .wide TriagePane #why { height: 2fr; max-height: 14; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.rows: RowList[Group] = RowList(
            self._draw, title="Findings", key=lambda g: g.key, moved=self._moved, empty="Scanning…", id="queue"
        )
        self.rows.add_class("open")
        self.why = Reader(id="why", classes="open", resized=self._show_why)
        self.memory = Reader(id="memory", resized=self._show_why)
        self.memory.display = False
        self.preview = FixPreview(self, self._show_choices)
        self.choices = Choices(id="choices")
        self.fix = self.preview.box
        self.ticks = Ticks(self.rows, lambda group: [finding.id for finding in group.findings])
        self._listing = Vertical(self.rows, self.memory, id="listing")
        self._queue = Queue()
        self._offer: Offer | None = None
        self._touched = False
        self._met: set[str] = set()
        self._listed: Snapshot | None = None
        self._swapped_at = float("-inf")

    def compose(self) -> ComposeResult:
        with Container(classes="split"):
            yield self._listing
            yield Vertical(self.why, self.fix, self.choices, id="detail")

    def boxes(self) -> Sequence[Box]:
        return [box for box in (self.rows, self.fix, self.why, self.memory) if box.display]

    def own_keys(self) -> Mapping[str, str]:
        return self._offer.keys if self._offer else {}

    def hints(self) -> Hints:
        queue, report = self._queue, self.shell.report if self.shell.ready else None
        if self.rows.current is None and queue.query:
            return (("cancel", "clear the filter"), ("undo", "undo"))
        if self.rows.current is None or report is None:
            return (("ask", "ask your agent"), ("changes", "changes"), ("undo", "undo"), ("quit", "quit"))
        back = [("cancel", "untick" if self.ticks else "back")] * bool(self.ticks or queue.opened or queue.query)
        plain = [("accept_plain", "accept all that add nothing")]
        more = plain if report.proposed else [("tab", "next box"), ("ask", "ask agent")]
        return (*back, ("j/k", "move"), ("skip", "skip"), ("undo", "undo"), *more, ("quit", "quit"))

    def menu(self) -> Hints:
        if self._offer is None:
            return self.hints()
        is_stale = len(self._offer.findings) == 1 and has_tag(self._offer.findings[0], Tag.STALE)
        others = titled("skip", "snooze", "tick", "ask", "apply_safe", "filter")
        return [*self._answers(self._offer, in_full=True), *(titled("verify") if is_stale else ()), *others]

    def _answers(self, offer: Offer, *, in_full: bool = False) -> Hints:
        is_habit = bool(not self.ticks and self.rows.current and self.rows.current.habit_of)
        can_apply = offer.choice is not None and not self.preview.obstacle
        return list(offer.answers(can_apply=can_apply, is_habit=is_habit, in_full=in_full))

    # Showing

    def _draw(self, group: Group, width: int) -> Text:
        snapshot = self.shell.report.snapshot
        new = any(is_new(snapshot, finding.id) for finding in group.findings[:50])
        return draw_group(snapshot, group, width, ticked=self.ticks.has(group), new=new)

    def refill(self) -> None:
        report, before = self.shell.report, self.rows.current
        if self.ticks:
            self.ticks.keys &= {finding.id for finding in report.queue}
        self.rows.empty = self._queue.when_empty(report)
        self.rows.fill(self._queue.rows(report), keep=self._touched)
        self._meet_proposals(before)
        self.on_resize()
        current = self.rows.current
        same = before is not None and current is not None and before.key == current.key
        offered = self._offered()
        self._show(keep_pick=same or bool(self.ticks))
        if before and report.snapshot is not self._listed and offered != self._offered():
            self._swapped_at = time.monotonic()
        self._listed = report.snapshot

    def _meet_proposals(self, before: Group | None) -> None:
        """The cursor goes to the first that is new, once the user is not in the middle of something."""
        is_busy = self.ticks or self._queue.opened or self._queue.query or (self._offer and self._offer.is_picked)
        if not is_busy and not self.app.screen.is_modal:
            met, self._met = self._met, {row.id for row in self.shell.report.proposed}
            if (new := self._met - met) and not (before and before.first.is_from_agent):
                self.rows.go_to(lambda group: group.first.id in new)

    def _offered(self) -> object:
        """All that decides what a key would do."""
        return self._offer and (self._offer.heading, [finding.id for finding in self._offer.findings])

    def on_resize(self) -> None:
        """A short queue leaves its room to the rest, and a wide window shows the memory too. A proposal takes most."""
        is_wide, needed = self.app.size.width >= WIDE, max(3, len(self.rows.items)) + 1
        self.why.display = not (self.rows.current and self._proposed())
        needed = needed if is_wide or self.why.display else _ROWS_ABOVE_A_PROPOSAL + 1
        self.memory.display = is_wide
        self.rows.styles.max_height = needed if is_wide else None
        self._listing.styles.max_height = None if is_wide or not self.shell.ready else needed

    def entered(self) -> None:
        self._show(keep_pick=True)

    def _moved(self) -> None:
        self._touched, self._swapped_at = True, float("-inf")
        self.shell.forget_refusal()
        self._show(keep_pick=bool(self.ticks))

    def _show(self, *, keep_pick: bool) -> None:
        if not self.shell.ready:
            return
        self.rows.set_title(*self._queue.title(self.shell.report, len(self.ticks)))
        if self.why.display == bool(self.rows.current and self._proposed()):
            self.on_resize()
        self._show_why()
        if group := self.rows.current:
            self.shell.select(group.first.path, group.first.line)
            picked = self._offer.picked if keep_pick and self._offer else None
            self._offer = Offer(self.shell.report.snapshot, self._findings(), picked)
            self._show_fix(self._offer)
        else:
            self._offer = None
            self.shell.select(None)
            self.preview.say("Stores", empty_lines(self.shell.report, is_filtered=bool(self._queue.query)))

    def _show_why(self) -> None:
        if (group := self.rows.current) is None:
            self.why.show([line(("Findings appear here as soon as a file changes.", QUIET))], title="")
            self.memory.show((), title="")
            return
        snapshot, (width, height) = self.shell.report.snapshot, self.why.size
        title, aside = detail_title(snapshot, group)
        with_problem = is_cut(group, self.rows.size.width - 2)
        lines = detail_lines(snapshot, group, with_problem=with_problem, width=width, height=height)
        self.why.show(lines, title=title, aside=aside)
        if self.memory.display:
            around = memory_lines(snapshot, group.first, self.memory.size.height, self.memory.size.width)
            self.memory.show(around, title=short_name(snapshot, group.first.path))

    def _show_choices(self) -> None:
        answers = self._answers(self._offer) if self._offer else ()
        options = [Option(self.key_for(action), words, action == "apply") for action, words in answers]
        self.choices.display = bool(options)
        self.fix.set_class(bool(options), "open")
        self.choices.show("What should happen?", options)

    def _show_fix(self, offer: Offer) -> None:
        if (choice := offer.choice) is None:
            if self.memory.display:
                self.preview.say("Your call", [line((_PICK, QUIET))])
            else:
                width, height = self.fix.size
                around = memory_lines(self.shell.report.snapshot, offer.findings[0], height, width)
                self.preview.say("Your call · the text around it", around)
            return
        key = (offer.heading, choice.kind, hash(tuple((finding.id, fix.title) for finding, fix in choice.fixes)))
        intent, is_small = self.shell.workspace.fixing(choice), len(choice.fixes) < _SMALL_GROUP
        subject = Subject(key, offer.heading, intent, is_small, offer.findings[0].path, not offer.is_picked)
        if proposed := self._proposed():
            waiting = [row.id for row in self.shell.report.proposed]
            place = "" if self.ticks else f" · {waiting.index(proposed[0].id) + 1} of {len(waiting)}"
            subject = subject._replace(is_small=False, proposed=proposed, aside=place)
        self.preview.show(subject)

    # Deciding

    def _findings(self) -> Sequence[Finding]:
        if self.ticks:
            return [finding for finding in self.shell.report.queue if finding.id in self.ticks.keys]
        return self.rows.required("The queue is empty").findings

    def _proposed(self) -> Sequence[Finding]:
        """The chosen proposals that edit files, unless findings are chosen too."""
        chosen = self._findings()
        return [row for row in chosen if row.fixes] if all(row.is_from_agent for row in chosen) else ()

    def _meant(self) -> Sequence[Finding]:
        """For a key that acts without a review."""
        self._touched = True
        if not self.ticks and time.monotonic() - self._swapped_at < READING_SECONDS:
            self._swapped_at = float("-inf")
            raise Refusal("A scan has just changed this row. Press the key again if you mean this one.")
        return self._findings()

    def chosen_paths(self) -> list[str]:
        return list(dict.fromkeys(finding.path for finding in self._findings()))

    def _question(self) -> Finding | None:
        group = self.rows.current
        return group.first if group and group.first.is_question and not self.ticks else None

    async def do_apply(self) -> None:
        self._touched, offer = True, self._offer
        if offer is None:
            raise Refusal("The queue is empty")
        if question := self._question():
            from memtend_tui.session.tidying import answer

            await answer(self.shell, question)
            return
        if (choice := offer.choice) is None:
            raise Refusal("No change is showing, since this one is your call. Press the key of a choice.")
        # A key pressed just as a scan changed the row was meant for the row before.
        was_read = time.monotonic() - self._swapped_at > READING_SECONDS
        planned, is_in_view = await self.preview.settled()
        why = "" if is_in_view else UNSEEN
        await self._carry_out(choice, planned, review=not (was_read and is_in_view) or bool(self.ticks), why=why)

    async def do_choose(self, position: str) -> None:
        """Show a fix: in its box, or on the whole screen if it needs that."""
        if offer := self._offer:
            self._touched, self._swapped_at = True, float("-inf")
            offer.pick(int(position))
            self._show_fix(offer)
            if (planned := await self.preview.overflowing()) and (choice := offer.choice):
                await self._carry_out(choice, planned, review=True)

    async def _carry_out(self, choice: Choice, planned: Planned, *, review: bool, why: str = "") -> None:
        lead = None
        if proposed := self._proposed():
            from memtend_tui.session.tidying import review_lead

            lead = partial(review_lead, self.shell, proposed)
        await self.shell.carry_out(
            self.shell.workspace.fixing(choice),
            [finding.id for finding, _ in choice.fixes],
            review=review,
            shown=planned.preview,
            warnings=planned.warnings,
            lead=lead,
            why=why,
        )

    def do_next(self, step: int = 1) -> None:
        offer, is_withheld = self._offer, self.preview.is_withheld
        if offer is None or not offer.choices:
            raise Refusal("There is no automatic fix for this")
        if len(offer.choices) == 1 and offer.choice and offer.choice.recommended and not is_withheld:
            raise Refusal("There is no other fix for this")
        self._touched, self._swapped_at = True, float("-inf")
        offer.step(step, from_none=is_withheld)
        self._show_fix(offer)

    def do_tick(self) -> None:
        self.ticks.toggle()
        self.rows.move(1)
        self._ticked()

    def do_tick_range(self) -> None:
        self.ticks.extend()
        self._ticked()

    def do_tick_all(self) -> None:
        self.ticks.toggle_all()
        self._ticked()

    def _ticked(self) -> None:
        self._touched = True
        self._show(keep_pick=False)

    def do_skip(self) -> None:
        if group := self.rows.current:
            self._queue.skip(group)
            self.rows.move(1)
            self.refill()
            self.shell.say("Skipped: it is now last in the queue.")

    async def do_dismiss(self, days: float | None = None) -> None:
        findings, report = self._meant(), self.shell.report
        await self.shell.apply(dismissal(report.snapshot, findings, days, report.groups), [f.id for f in findings])

    async def do_snooze(self) -> None:
        await self.do_dismiss(SNOOZE_DAYS)

    async def do_habit(self) -> None:
        self._meant()
        group = self._queue.opened or self.rows.current
        if group is None or not group.habit_of:
            raise Refusal("Only what most files of a store do can be accepted as its habit. x dismisses this one.")
        await self.shell.apply(accepting_habit(self.shell.report.snapshot, group.first, group.habit_of))

    # Going elsewhere

    async def do_edit(self) -> None:
        first, snapshot = self.rows.required("The queue is empty").first, self.shell.report.snapshot
        if first.is_from_agent and first.fixes:
            from memtend_tui.session.tidying import edit_first

            await edit_first(self.shell, first)
            return
        await self.shell.edit(snapshot.require(first.path).path, first.line, column_of(snapshot, first))

    async def do_open(self) -> None:
        if (group := self.rows.current) is None:
            return
        view = group.first.view
        if proposed := self._proposed():
            from memtend_tui.session.tidying import show_in_full

            choice, (planned, _) = self._offer and self._offer.choice, await self.preview.settled()
            if planned.preview and await show_in_full(self.shell, proposed, planned.preview) and choice:
                await self._carry_out(choice, planned, review=planned.warnings != [])
        elif view and view not in VIEWS and self.shell.answers(view):
            self.shell.act(view)
        elif not group.is_single:
            self._queue.opened, self._touched = group, False
            self.refill()
            self.shell.say(f"{counted(len(group.findings), 'finding')} in this row. Backspace goes back.")
        elif view in VIEWS:
            (await self.shell.open_view(view)).reveal(group.first)
        else:
            await self.do_edit()

    def do_back(self) -> None:
        opened, self._queue.opened = self._queue.opened, None
        if opened:
            self.refill()
            self.rows.go_to(lambda group: group.key == opened.key)
            self._moved()

    def do_cancel(self) -> None:
        if self.ticks or self._queue.query:
            self._queue.query = self._queue.query if self.ticks else ""
            self.ticks.keys, self._offer, self._touched = set(), None, True
            self.refill()
        else:
            self.do_back()

    async def do_filter(self) -> None:
        query = await self.shell.ask_text("Show only findings with", self._queue.query, "a rule, file or word")
        self._queue.query = query or ""
        self.refill()
