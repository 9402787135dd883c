"""The queue, worst first. Under it stand the words concerned, the proof, and the change or the choices."""

import time
from collections.abc import Sequence
from functools import partial
from itertools import chain

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from memtend_engine.audit.choices import SNOOZE_DAYS, accepting_habit, dismissal
from memtend_engine.audit.groups import Group
from memtend_engine.audit.quotes import column_of
from memtend_engine.errors import Refusal
from memtend_engine.features.machine.outside_changes import is_new
from memtend_engine.model import Finding, Snapshot
from memtend_engine.text.words import counted
from memtend_tui.keymap import VIEWS
from memtend_tui.session.session import View
from memtend_tui.views.triage.detail import detail_lines, detail_title, empty_lines, has_memory, memory_lines
from memtend_tui.views.triage.offer import Offer
from memtend_tui.views.triage.preview import FixPreview, Subject
from memtend_tui.views.triage.queue import Queue
from memtend_tui.views.triage.rows import draw_group, is_cut, problem, totals
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.diff import READING_SECONDS, short_name
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Hints
from memtend_tui.widgets.text import QUIET, line
from memtend_tui.widgets.ticks import Ticks

_SMALL_GROUP = 10
_WIDE = 120
_ROOM_FOR_MEMORY = 9


class TriagePane(View):
    DEFAULT_CSS = """
    TriagePane #listing { height: 7fr; }
    TriagePane #detail { height: 14fr; }
    TriagePane #queue { height: 3fr; }
    TriagePane #memory { height: 2fr; }
    TriagePane #why { height: 3fr; }
    TriagePane #fix { height: 4fr; }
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
        self.preview = FixPreview(self)
        self.fix = self.preview.box
        self.ticks = Ticks(self.rows, lambda group: [finding.id for finding in group.findings])
        self._listing = Vertical(self.rows, self.memory, id="listing")
        self._queue = Queue()
        self._offer: Offer | None = None
        self._touched = False
        self._listed: Snapshot | None = None
        self._swapped_at = float("-inf")

    def compose(self) -> ComposeResult:
        with Container(classes="split"):
            yield self._listing
            yield Vertical(self.why, self.fix, id="detail")

    def boxes(self) -> Sequence[Box]:
        return (self.rows, self.fix, self.why, *([self.memory] if self.memory.display else []))

    def hints(self) -> Hints:
        group, offer = self.rows.current, self._offer
        if group is None and self._queue.query:
            return (("cancel", "clear the filter"), ("filter", "filter"), ("undo", "undo"))
        if group is None or offer is None:
            return (("view_index", "index"), ("template", "new memory"), ("stores", "stores"), ("undo", "undo"))
        can_apply = offer.choice is not None and not self.preview.obstacle
        return (
            *([("apply", "apply")] if can_apply else []),
            *([("next", "other fixes" if can_apply else "fixes")] if len(offer.choices) > can_apply else []),
            *([("habit", "accept habit")] if group.habit_of and not self.ticks else []),
            ("edit", "edit") if group.is_single else ("open", "open"),
            *([("cancel", "untick")] if self.ticks else [("back", "back")] if self._queue.opened else []),
            *(("skip", "skip"), ("dismiss", "dismiss"), ("undo", "undo"), ("apply_safe", "all safe")),
            *(("tick", "tick"), ("archive", "archive"), ("snooze", "snooze"), ("filter", "filter"), ("quit", "quit")),
        )

    # Showing

    def _draw(self, group: Group, width: int) -> Text:
        snapshot = self.shell.report.snapshot
        new = any(is_new(snapshot, finding.id) for finding in group.findings[:50])
        return draw_group(snapshot, group, width, ticked=self.ticks.has(group), new=new)

    def refill(self) -> None:
        report, before = self.shell.report, self.rows.current
        if self.ticks:
            self.ticks.keys &= {finding.id for finding in report.findings}
        self.rows.empty = self._nothing()
        self.rows.fill(self._queue.rows(report), keep=self._touched)
        self.on_resize()
        current = self.rows.current
        same = before is not None and current is not None and before.key == current.key
        if before and report.snapshot is not self._listed and not _alike(before, current):
            self._swapped_at = time.monotonic()
        self._listed = report.snapshot
        self._show(keep_pick=same or bool(self.ticks))

    def _nothing(self) -> str:
        report = self.shell.report
        if self._queue.query:
            return "Nothing matches."
        if not report.complete:
            return "Still checking…"
        focus = report.snapshot.project.focus
        within = f" in {report.snapshot.project.short(focus)}" if focus else ""
        return f"Nothing to mend{within}." if has_memory(report.snapshot) else "No memory found."

    def _title(self) -> tuple[str, str]:
        report, opened, query = self.shell.report, self._queue.opened, self._queue.query
        hidden = 0 if opened or query or self.ticks or not report.complete else report.hidden_conventions
        asides = (
            f"{len(self.ticks):,} ticked" if self.ticks else "",
            f"/{query}" if query else "",
            "" if report.complete else "still checking…",
            f"{counted(hidden, 'style note')} hidden (!)" if hidden else "",
        )
        return problem(opened) if opened else totals(report) or "Findings", "".join(f" · {a}" for a in asides if a)

    def on_resize(self) -> None:
        """A short queue leaves its room to the rest, and a wide window shows the memory too."""
        is_wide, needed = self.app.size.width >= _WIDE, max(3, len(self.rows.items)) + 1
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
        self.rows.set_title(*self._title())
        self._show_why()
        if group := self.rows.current:
            self.shell.select(group.first.path, group.first.line)
            self._offer = Offer(self._findings(), self._offer.picked if keep_pick and self._offer else None)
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
        if group.is_single and height >= _ROOM_FOR_MEMORY and not self.memory.display:
            lines = chain(lines, [line()], memory_lines(snapshot, group.first, height // 2, width))
        self.why.show(lines, title=title, aside=aside)
        if self.memory.display:
            lines = memory_lines(snapshot, group.first, self.memory.size.height, self.memory.size.width)
            self.memory.show(lines, title=short_name(snapshot, group.first.path))

    def _show_fix(self, offer: Offer) -> None:
        is_habit = bool(not self.ticks and self.rows.current and self.rows.current.habit_of)
        choices = partial(offer.lines, self.shell.report.snapshot, is_habit=is_habit)
        if (choice := offer.choice) is None:
            self.preview.say(offer.heading, choices())
            return
        key = (offer.heading, choice.kind, hash(tuple((finding.id, fix.title) for finding, fix in choice.fixes)))
        intent, is_small = self.shell.workspace.fixing(choice), len(choice.fixes) < _SMALL_GROUP
        self.preview.show(Subject(key, offer.heading, intent, is_small, None if offer.is_picked else choices))

    # Deciding

    def _findings(self) -> Sequence[Finding]:
        if self.ticks:
            return [finding for finding in self.shell.report.findings if finding.id in self.ticks.keys]
        if self.rows.current is None:
            raise Refusal("The queue is empty")
        return self.rows.current.findings

    def _meant(self) -> Sequence[Finding]:
        """For a key that acts without a review."""
        self._touched = True
        if not self.ticks and time.monotonic() - self._swapped_at < READING_SECONDS:
            self._swapped_at = float("-inf")
            raise Refusal("A scan has just changed this row. Press the key again if you mean this one.")
        return self._findings()

    def chosen_paths(self) -> list[str]:
        return list(dict.fromkeys(finding.path for finding in self._findings()))

    async def do_apply(self) -> None:
        self._touched, offer = True, self._offer
        if offer is None:
            raise Refusal("The queue is empty")
        if (choice := offer.choice) is None:
            advice = "] shows each fix." if offer.choices else "e edits it, and x dismisses it."
            raise Refusal(f"Nothing was applied: this one is your call. {advice}")
        # A key pressed just as a scan changed the row was meant for the row before.
        was_read = time.monotonic() - self._swapped_at > READING_SECONDS
        planned, is_in_view = await self.preview.settled()
        await self.shell.carry_out(
            self.shell.workspace.fixing(choice),
            [finding.id for finding, _ in choice.fixes],
            review=not (was_read and is_in_view) or bool(self.ticks),
            shown=planned.preview,
            warnings=planned.warnings,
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

    def do_previous(self) -> None:
        self.do_next(-1)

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
        findings = self._meant()
        await self.shell.apply(dismissal(self.shell.report.snapshot, findings, days), [f.id for f in findings])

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
        if (group := self.rows.current) is None:
            raise Refusal("The queue is empty")
        first, snapshot = group.first, self.shell.report.snapshot
        await self.shell.edit(snapshot.require(first.path).path, first.line, column_of(snapshot, first))

    async def do_open(self) -> None:
        if (group := self.rows.current) is None:
            return
        view = group.first.view
        if view and view not in VIEWS and self.shell.answers(view):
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
            self.ticks.keys, self._offer = set(), None
            self.refill()
        else:
            self.do_back()

    async def do_filter(self) -> None:
        query = await self.shell.ask_text("Show only findings with", self._queue.query, "a rule, file or word")
        self._queue.query = query or ""
        self.refill()


def _alike(before: Group, after: Group | None) -> bool:
    return after is not None and [f.id for f in before.findings] == [f.id for f in after.findings]
