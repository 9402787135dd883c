"""Conflicts and duplicates: pick what holds, or merge by ticking sentences."""

import asyncio
from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from memtend_engine import Refusal
from memtend_engine.features.overlaps import Overlap, dismissing, is_worth_a_look, overlaps
from memtend_engine.findings import Finding
from memtend_engine.matching import Likeness, losses
from memtend_engine.model import Progress, Snapshot
from memtend_engine.plans import Intent
from memtend_engine.text import counted
from memtend_tui.jobs import computed, in_thread
from memtend_tui.views.dupes.holder import PairsView
from memtend_tui.views.dupes.pair import Pair
from memtend_tui.views.dupes.places import Places
from memtend_tui.views.dupes.rows import brief_lines, draw_overlap, kind_of, places_of
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.diff import size_of, visible_diffs
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Hints
from memtend_tui.widgets.text import BAD, QUIET, line

_REST_SECONDS = 0.06
_LARGE_STORE = 2_000
_NOUNS = {"conflict": "conflict", "duplicate": "duplicate", "repeat": "repeat", "related": "suggestion"}


class DupesPane(PairsView):
    DEFAULT_CSS = """
    DupesPane #pairs { height: 25%; min-height: 3; }
    DupesPane #sides, DupesPane #places { height: 3fr; }
    DupesPane #keep, DupesPane #other { width: 1fr; height: 1fr; }
    DupesPane #plan { height: 2fr; }
    .narrow DupesPane #sides { layout: vertical; }
    .narrow DupesPane #plan { height: 1; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.rows: RowList[Overlap] = RowList(
            lambda item, width: draw_overlap(self.snapshot, item, width),
            title="Pairs",
            key=lambda item: item.finding.id,
            moved=self.show_detail,
            empty="Comparing…",
            id="pairs",
            classes="open",
        )
        self.pair, self.places = Pair(self), Places(self)
        self.plan = Reader("Plan", id="plan")
        self._sides = Horizontal(*self.pair.boxes, id="sides")
        self._sides.display = self.places.lines.display = False
        self._listed: Snapshot | None = None
        self._found: Sequence[Overlap] = ()
        self._wanted: str | None = None
        self._query = ""

    @property
    def snapshot(self) -> Snapshot:
        """The one that the rows came from."""
        return self._listed or self.shell.snapshot

    @property
    def item(self) -> Overlap:
        if self.rows.current is None:
            raise Refusal("There is no pair here")
        return self.rows.current

    @property
    def _detail(self) -> Pair | Places:
        return self.pair if self.rows.current and isinstance(self.rows.current.source, Likeness) else self.places

    def compose(self) -> ComposeResult:
        yield from (self.rows, self._sides, self.places.lines, self.plan)

    def boxes(self) -> Sequence[Box]:
        return (self.rows, *(self._detail.boxes if self.rows.current else ()), self.plan)

    def hints(self) -> Hints:
        if self.rows.current:
            return self._detail.HINTS
        way_on = ("cancel", "clear the filter") if self._query else ("view_triage", "triage")
        return (way_on, ("dismissed", "dismissed"), ("undo", "undo"))

    def refill(self) -> None:
        report = self.shell.report
        # The scan is about to compare a large store itself, and two comparisons at once would starve the keys.
        waits = not report.complete and len(report.snapshot.documents) >= _LARGE_STORE
        if report.snapshot is not self._listed and not waits:
            self.in_background("compare", partial(self._compare, report.snapshot))

    async def _compare(self, snapshot: Snapshot) -> None:
        loop = asyncio.get_running_loop()

        def compare(still_wanted: Progress) -> list[Overlap]:
            def progress(doing: str, done: int, total: int) -> None:
                still_wanted(doing, done, total)
                if done:
                    loop.call_soon_threadsafe(self.rows.set_title, f"{doing}… {done:,} of {total:,}")

            return overlaps(snapshot, progress)

        self._found = await computed(compare)
        self._listed = snapshot
        self._fill(follow=not self.rows.current or bool(self._wanted))

    def _fill(self, *, follow: bool = False) -> None:
        if self._listed is None:
            return
        before, words = self.rows.current, self._query.casefold().split()
        found = [i for i in self._found if (_matches(self.snapshot, i, words) if words else is_worth_a_look(i))]
        self.rows.empty = "Nothing matches." if words else "No two memories are alike, and none disagree."
        self.rows.fill(found)
        self.rows.styles.max_height = max(2, len(found)) + 1
        verdicts = ["related" if item.dispute else item.verdict for item in found]
        totals = [counted(verdicts.count(word), noun) for word, noun in _NOUNS.items() if word in verdicts]
        self.rows.set_title(", ".join(totals) or "Pairs", f" · /{self._query}" if words else "")
        if follow:
            self._follow()
        after = self.rows.current
        self.show_detail(keep=bool(before and after and before.finding.id == after.finding.id))

    def entered(self) -> None:
        if self._listed:
            before = self.rows.current
            self._follow()
            self.show_detail(keep=before is self.rows.current)

    def reveal(self, finding: Finding) -> None:
        self._wanted, self._query = finding.id, ""
        if self._listed is self.shell.report.snapshot:
            self._fill(follow=True)

    def _follow(self) -> None:
        """To the finding asked for, else to a pair at the selected line, else to one in the selected file."""
        wanted, self._wanted = self._wanted, None
        path, number, current = self.shell.selected, self.shell.selected_line, self.rows.current
        if wanted:
            self.rows.go_to(lambda item: item.finding.id == wanted)
        elif not (current and _concerns(current, path, number)):
            found = self.rows.go_to(lambda item: item.verdict != "related" and _concerns(item, path, number))
            if not found and not (current and _concerns(current, path)):
                self.rows.go_to(lambda item: item.verdict != "related" and _concerns(item, path))

    def show_detail(self, keep: bool = False) -> None:
        self._sides.display = self._detail is self.pair
        self.places.lines.display = bool(self.rows.current) and self._detail is self.places
        if not keep:
            self.activate(self.rows)
        if self.rows.current:
            self._detail.show(keep)
        else:
            self.plan.show([line(("Pairs appear here as soon as a file changes.", QUIET))], title="Plan")
        self.shell.show_hints()
        self.preview()

    def preview(self) -> None:
        self.workers.cancel_group(self, "preview")
        if self.rows.current:
            intent = self._detail.intent()
            title = f"{self._detail.heading()}: {intent.title}"
            # The last plan must not stand under this pair while its own is worked out.
            self.plan.show((), title=title)
            self.in_background("preview", partial(self._plan_later, intent, self.snapshot, title))

    async def _plan_later(self, intent: Intent, snapshot: Snapshot, title: str) -> None:
        await asyncio.sleep(_REST_SECONDS)
        try:
            plan = await in_thread(intent.plan, snapshot)
        except Refusal as refusal:
            self.plan.show([line((str(refusal), BAD))], title=title)
            return
        lost = await in_thread(losses, snapshot, plan)
        size = size_of(visible_diffs(plan, snapshot.project))
        self.plan.show(brief_lines(snapshot, plan, lost), title=title, aside=f" ({size})")

    async def review(self, intent: Intent, item: Overlap) -> None:
        if await self.shell.review(intent, [item.finding.id]):
            self._settle(item)

    def _settle(self, item: Overlap) -> None:
        """Go on to the next pair without waiting for the scan."""
        self._found = [other for other in self._found if other is not item]
        self._fill()

    async def do_apply(self) -> None:
        await self._detail.apply()

    def do_next(self) -> None:
        self._detail.turn(1)

    def do_previous(self) -> None:
        self._detail.turn(-1)

    async def do_tick(self) -> None:
        await self.pair.tick()

    async def do_swap(self) -> None:
        await self.pair.swap()

    async def do_edit(self) -> None:
        await self._detail.edit()

    async def do_external_edit(self) -> None:
        await self._detail.edit(outside=True)

    async def do_supersede(self) -> None:
        await self.review(self._detail.superseding(), self.item)

    async def do_dismiss(self) -> None:
        item = self.item
        if await self.shell.apply(dismissing(self.snapshot, item), [item.finding.id]):
            self._settle(item)

    async def do_open(self) -> None:
        await self._detail.open()

    async def do_filter(self) -> None:
        self._query = await self.shell.ask_text("Show only pairs with", self._query, "a kind, file or word") or ""
        self._fill()

    def do_cancel(self) -> None:
        if self.box is self.rows and self._query:
            self._query = ""
            self._fill()
        self.activate(self.rows)


def _concerns(item: Overlap, path: str | None, number: int | None = None) -> bool:
    if isinstance(item.source, Likeness):
        return path in (item.a.path, item.b.path) and number in (None, 1)
    return any(place.path == path and number in (None, place.line) for place in places_of(item))


def _matches(snapshot: Snapshot, item: Overlap, words: list[str]) -> bool:
    places = (item.a, item.b) if isinstance(item.source, Likeness) else places_of(item)
    names = (snapshot.documents[place.path].label for place in places)
    text = " ".join((kind_of(item), *names, *item.reasons)).casefold()
    return all(word in text for word in words)
