"""Conflicts and duplicates: pick what holds, or merge by ticking sentences."""

import asyncio
from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from memtend_engine import Refusal
from memtend_engine.features.overlaps import (
    Conflict,
    Merge,
    MergeChoice,
    Overlap,
    Piece,
    Repeat,
    Standing,
    aligned,
    dismissing,
    is_worth_a_look,
    keep_and_other,
    may_disagree,
    newer_and_older,
    overlaps,
    retiring_losers,
    rewording,
    toggled,
    updating,
)
from memtend_engine.findings import Finding
from memtend_engine.matching import Likeness, Passage, losses
from memtend_engine.model import Document, Progress, Snapshot
from memtend_engine.plans import Intent, visible_diffs
from memtend_engine.store import superseding, who_wins
from memtend_engine.text import counted
from memtend_tui.jobs import computed, in_thread
from memtend_tui.session.merging import may_discard, with_edit, with_summary
from memtend_tui.session.session import View
from memtend_tui.views.dupes.rows import (
    ParagraphList,
    brief_lines,
    draw_overlap,
    kind_of,
    place_paragraphs,
    places_of,
    sentence_paragraph,
    side_facts,
)
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.diff import size_of
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Hints
from memtend_tui.widgets.text import BAD, QUIET, line, unprefixed

_MOST_PIECES = 400
_REBUILDS = "This builds it again from the ticks."


class _Work:
    """The user's work on one pair, kept while they look at others."""

    def __init__(self, snapshot: Snapshot, keep: Document, other: Document, merges: bool) -> None:
        self.keep, self.other = keep, other
        self.merges = merges
        """If not, the plan is that `keep` supersedes `other`."""
        self.ours, self.theirs = aligned(snapshot, keep, other).pieces()
        self.merge = Merge(keep.path, (other.path,))

    @property
    def choice(self) -> MergeChoice:
        return self.merge.choice or MergeChoice()

    def holds_in(self, snapshot: Snapshot) -> bool:
        return all(snapshot.documents[document.path].raw == document.raw for document in (self.keep, self.other))


class Pair:
    def __init__(self, pane: "DupesPane") -> None:
        self.keep, self.other = self.boxes = ParagraphList(id="keep"), ParagraphList(id="other")
        self._pane = pane
        self._works: dict[str, _Work] = {}

    @property
    def _work(self) -> _Work:
        item, snapshot = self._pane.item, self._pane.snapshot
        if not isinstance(item.source, Likeness):
            raise Refusal("That is for a pair of whole memories. Here, pick the line that holds.")
        work = self._works.get(item.finding.id)
        if work is None or not work.holds_in(snapshot):
            merges = not may_disagree(snapshot, item.source)
            sides = (keep_and_other if merges else newer_and_older)(snapshot, item.source)
            work = self._works[item.finding.id] = _Work(snapshot, *sides, merges)
        return work

    def hints(self) -> Hints:
        merging = ("apply", "merge"), ("tick", "tick"), ("edit", "edit"), ("swap", "swap"), ("supersede", "supersede")
        return (
            *(merging if self._work.merges else (("apply", "supersede"), ("swap", "swap"), ("next", "merge instead"))),
            *(("dismiss", "not duplicates"), ("undo", "undo"), ("tab", "box"), ("filter", "filter"), ("open", "open")),
        )

    def show(self, keep: bool) -> None:
        work = self._work
        self._show_side(self.keep, "Keep", work.keep, work.ours, work.choice.dropped, keep)
        role = "Fold in" if work.merges else "Supersede"
        self._show_side(self.other, role, work.other, work.theirs, work.choice.left_out, keep)
        self._pane.shell.select(work.keep.path, 1)

    def _show_side(
        self, box: ParagraphList, role: str, document: Document, pieces: list[Piece], off: frozenset[str], keep: bool
    ) -> None:
        box.show([sentence_paragraph(p, p.key not in off) for p in pieces[:_MOST_PIECES]], keep=keep)
        cut = f" · first {_MOST_PIECES} sentences" if len(pieces) > _MOST_PIECES else ""
        box.set_title(f"{role} {unprefixed(document.stem)}{side_facts(self._pane.snapshot, document)}{cut}")

    def intent(self) -> Intent:
        return self._work.merge.intent if self._work.merges else self.superseding()

    def heading(self) -> str:
        if not self._work.merges:
            return "They may disagree"
        return "Plan, as you edited it" if self._work.merge.draft else "Plan"

    def turn(self, step: int) -> None:
        self._work.merges = not self._work.merges
        self._pane.show_detail(keep=True)

    async def tick(self) -> None:
        work = self._work
        box = self.keep if self._pane.box is self.keep else self.other
        pieces = work.ours if box is self.keep else work.theirs
        if self._pane.box is not box:
            self._pane.activate(box)
            first = next((n for n, piece in enumerate(pieces) if piece.standing is not Standing.SHARED), 0)
            box.go_to(lambda row: row[0] == first)
            self._pane.shell.say("Space ticks a sentence. An unticked one is left out of the merge.")
            return
        if box.position is None or (piece := pieces[box.position]).standing is Standing.SHARED:
            raise Refusal("Both say that in the same place, so it is kept once")
        if await may_discard(self._pane.shell, work.merge, _REBUILDS):
            dropped, left_out = work.choice
            choice = (
                MergeChoice(toggled(pieces, piece, dropped), left_out)
                if box is self.keep
                else MergeChoice(dropped, toggled(pieces, piece, left_out))
            )
            work.merge, work.merges = work.merge._replace(choice=choice, draft=None), True
            self._pane.show_detail(keep=True)

    async def swap(self) -> None:
        work, key, snapshot = self._work, self._pane.item.finding.id, self._pane.snapshot
        if await may_discard(self._pane.shell, work.merge, _REBUILDS):
            self._works[key] = _Work(snapshot, work.other, work.keep, work.merges)
            self._pane.show_detail()

    async def edit(self, *, outside: bool = False) -> None:
        work, item = self._work, self._pane.item
        if merge := await with_edit(self._pane.shell, self._pane.snapshot, work.merge, outside=outside):
            work.merge, work.merges = merge, True
            self._pane.show_detail(keep=True)
            await self._finish(work, item)

    async def apply(self) -> None:
        if self._work.merges:
            await self._finish(self._work, self._pane.item)
        else:
            await self._pane.do_supersede()

    async def _finish(self, work: _Work, item: Overlap) -> None:
        """The pair is passed in, since a scan may move the cursor while a dialog is open."""
        if merge := await with_summary(self._pane.shell, self._pane.snapshot, work.merge):
            work.merge = merge
            self._pane.preview()
            await self._pane.review(merge.intent, item)

    def superseding(self) -> Intent:
        return superseding(self._work.other.path, self._work.keep.path)

    async def open(self) -> None:
        work = self._work
        await self._pane.shell.edit((work.other if self._pane.box is self.other else work.keep).path)


class Places:
    def __init__(self, pane: "DupesPane") -> None:
        self.lines = ParagraphList(self._moved, id="places").add_class("snug")
        self.boxes = (self.lines,)
        self._pane = pane
        self._option = 0

    def hints(self) -> Hints:
        return (
            *(("apply", "apply"), ("next", "next plan"), ("tab", "pick a line"), ("edit", "reword all")),
            *(("dismiss", "dismiss"), ("undo", "undo"), ("filter", "filter"), ("open", "open")),
        )

    @property
    def _at(self) -> int:
        return self.lines.position or 0

    @property
    def _place(self) -> Passage:
        return places_of(self._pane.item)[self._at]

    def show(self, keep: bool) -> None:
        snapshot, item = self._pane.snapshot, self._pane.item
        self._option = self._option if keep else 0
        self.lines.show(list(place_paragraphs(snapshot, item)), keep=keep)
        self.lines.set_title(_ruling(snapshot, item))
        self._select()

    def _select(self) -> None:
        self._pane.shell.select(self._place.path, self._place.line)

    def _moved(self) -> None:
        self._option = 0
        self._select()
        self._pane.preview()

    def _intents(self) -> list[Intent]:
        """What can be done if the line at the cursor is the one that holds."""
        item, at = self._pane.item, self._at
        source = item.source
        if isinstance(source, Conflict):
            winner = source.stances[at]
            return list(filter(None, (updating(source, winner), retiring_losers(self._pane.snapshot, source, winner))))
        if isinstance(source, Repeat):
            places = places_of(item)
            return [rewording(places, places[at].text, places[at].path)] if at else list(item.finding.fixes)
        return [item.finding.fixes[at]]

    def intent(self) -> Intent:
        intents = self._intents()
        return intents[self._option % len(intents)]

    def heading(self) -> str:
        count = len(self._intents())
        return f"Plan {self._option % count + 1}/{count}" if count > 1 else "Plan"

    def turn(self, step: int) -> None:
        """Through each line's plans in turn."""
        self._option += step
        if not 0 <= self._option < len(self._intents()):
            at = (self._at + step) % len(places_of(self._pane.item))
            self.lines.go_to(lambda row: row[0] == at)
            self._option = 0 if step > 0 else len(self._intents()) - 1
            self._select()
        self._pane.preview()

    async def apply(self) -> None:
        await self._pane.review(self.intent(), self._pane.item)

    async def edit(self, *, outside: bool = False) -> None:
        item, chosen = self._pane.item, self._place
        if outside:
            raise Refusal("That is for a pair of whole memories. Here, e rewords the lines and Enter opens one.")
        places = places_of(item)
        which = "both" if len(places) == 2 else f"all {len(places)}"
        if wording := await self._pane.shell.ask_text(f"One wording for {which} places", chosen.text):
            await self._pane.review(rewording(places, wording, chosen.path), item)

    def superseding(self) -> Intent:
        source = self._pane.item.source
        if not isinstance(source, Conflict):
            raise Refusal("These lines agree, so neither supersedes the other. ] shows each plan.")
        if intent := retiring_losers(self._pane.snapshot, source, source.stances[self._at]):
            return intent
        raise Refusal("No memory or pattern stands against this line. a updates the others instead.")

    async def open(self) -> None:
        await self._pane.shell.edit(self._place.path, self._place.line)


def _ruling(snapshot: Snapshot, item: Overlap) -> str:
    source = item.source
    if isinstance(source, Conflict):
        return (
            who_wins(snapshot, [side.statement.path for side in source.sides])
            or "Neither outranks the other: which holds?"
        )
    if isinstance(source, Repeat):
        return who_wins(snapshot, [source.places[0].path, source.memory.path]) or "Said in several layers"
    return "Which one stays?"


_REST_SECONDS = 0.06
_LARGE_STORE = 2_000
_NOUNS = {"conflict": "conflict", "duplicate": "duplicate", "repeat": "repeat", "related": "suggestion"}


class DupesPane(View):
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
        return self.rows.required("There is no pair here")

    @property
    def _detail(self) -> Pair | Places:
        return self.pair if self.rows.current and isinstance(self.rows.current.source, Likeness) else self.places

    def compose(self) -> ComposeResult:
        yield from (self.rows, self._sides, self.places.lines, self.plan)

    def boxes(self) -> Sequence[Box]:
        return (self.rows, *(self._detail.boxes if self.rows.current else ()), self.plan)

    def hints(self) -> Hints:
        if self.rows.current:
            return self._detail.hints()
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

    def do_next(self, step: int = 1) -> None:
        self._detail.turn(step)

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
