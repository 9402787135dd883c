"""Conflicts and duplicates: pick what holds, or merge by ticking sentences."""

import asyncio
from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from memtend_engine.analysis.alignment import Piece, Standing
from memtend_engine.analysis.conflicts import Conflict
from memtend_engine.analysis.duplicates import Likeness
from memtend_engine.analysis.precedence import verdict
from memtend_engine.analysis.repeats import Repeat
from memtend_engine.errors import Refusal
from memtend_engine.findings import Finding
from memtend_engine.formats.words import counted
from memtend_engine.model.document import Document
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.overlaps import Overlap, dismissing, overlaps
from memtend_engine.plans.edits import Intent
from memtend_engine.plans.merge import Choice, Draft, compared, merged_text, merging, sides, usual_choice
from memtend_engine.plans.restate import retiring, rewording, updating
from memtend_engine.plans.supersede import superseding
from memtend_engine.rules.duplicate import keep_and_other
from memtend_tui.panes.dupes_rows import (
    ParagraphList,
    brief_lines,
    draw_overlap,
    place_paragraphs,
    places_of,
    sentence_paragraph,
    side_title,
)
from memtend_tui.text import BAD, QUIET, line
from memtend_tui.view import Hints, Pane
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.diff import size_of, visible_diffs
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.rows import RowList

_REST_SECONDS = 0.06
_MOST_PIECES = 400


class _Merge:
    """The user's work on one pair, kept while they look at others."""

    def __init__(self, snapshot: Snapshot, keep: Document, other: Document) -> None:
        self.keep, self.other = keep, other
        self.ours, self.theirs = compared(*sides(snapshot, keep, other))
        self.choice = usual_choice(self.theirs)
        self.draft: Draft | None = None

    def holds_in(self, snapshot: Snapshot) -> bool:
        return all(snapshot.documents[document.path].raw == document.raw for document in (self.keep, self.other))


class DupesPane(Pane):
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
            lambda item, width: draw_overlap(self._snapshot, item, width),
            title="Pairs",
            key=lambda item: item.finding.id,
            moved=self._show_detail,
            empty="Comparing…",
            id="pairs",
            classes="open",
        )
        self.keep, self.other = ParagraphList(id="keep"), ParagraphList(id="other")
        self.places = ParagraphList(self._place_moved, id="places").add_class("snug")
        self.plan = Reader("Plan", id="plan")
        self._listed: Snapshot | None = None
        self._merges: dict[str, _Merge] = {}
        self._wanted: str | None = None
        self._option = 0

    @property
    def _snapshot(self) -> Snapshot:
        """The one that the rows came from."""
        return self._listed or self.shell.snapshot

    @property
    def _is_pair(self) -> bool:
        return bool(self.rows.current and isinstance(self.rows.current.source, Likeness))

    def compose(self) -> ComposeResult:
        yield self.rows
        with Horizontal(id="sides"):
            yield from (self.keep, self.other)
        yield from (self.places, self.plan)

    def on_mount(self) -> None:
        self.query_one("#sides").display = False

    def boxes(self) -> Sequence[Box]:
        return (self.rows, self.keep, self.other, self.plan) if self._is_pair else (self.rows, self.places, self.plan)

    def hints(self) -> Hints:
        item = self.rows.current
        if item is None:
            return (("view_triage", "triage"), ("dismissed", "dismissed"), ("undo", "undo"))
        if self._is_pair:
            return (
                *(("apply", "merge"), ("right", "box"), ("tick", "tick"), ("edit", "edit"), ("swap", "swap")),
                *(("dismiss", "not duplicates"), ("supersede", "supersede"), ("undo", "undo")),
            )
        return (
            *(("apply", "apply"), ("next", "next plan"), ("right", "pick a line"), ("edit", "reword all")),
            *(("dismiss", "dismiss"), ("open", "open"), ("undo", "undo")),
        )

    def refill(self) -> None:
        snapshot = self.shell.report.snapshot
        if snapshot is not self._listed:
            self.in_background("compare", partial(self._compare, snapshot))

    async def _compare(self, snapshot: Snapshot) -> None:
        loop = asyncio.get_running_loop()

        def progress(doing: str, done: int, total: int) -> None:
            if done:
                loop.call_soon_threadsafe(self.rows.set_title, f"{doing}… {done:,} of {total:,}")

        found = await asyncio.to_thread(overlaps, snapshot, progress)
        before, self._listed = self.rows.current, snapshot
        self.rows.empty = "No two memories are alike, and none disagree."
        self.rows.fill(found)
        self.rows.styles.max_height = max(2, len(found)) + 1
        verdicts = ["related" if item.dispute else item.verdict for item in found]
        nouns = {"conflict": "conflict", "duplicate": "duplicate", "repeat": "repeat", "related": "suggestion"}
        totals = [counted(verdicts.count(word), noun) for word, noun in nouns.items() if word in verdicts]
        self.rows.set_title(", ".join(totals) or "Pairs")
        if not before or self._wanted:
            self._follow()
        after = self.rows.current
        self._show_detail(keep=bool(before and after and before.finding.id == after.finding.id))

    def entered(self) -> None:
        if self._listed:
            before = self.rows.current
            self._follow()
            self._show_detail(keep=before is self.rows.current)

    def reveal(self, finding: Finding) -> None:
        self._wanted = finding.id
        if self._listed is self.shell.report.snapshot:
            self.entered()

    def _follow(self) -> None:
        wanted, self._wanted = self._wanted, None
        selected, current = self.shell.selected, self.rows.current
        if wanted:
            self.rows.go_to(lambda item: item.finding.id == wanted)
        elif not current or selected not in (current.a.path, current.b.path):
            self.rows.go_to(lambda item: item.verdict != "related" and selected in (item.a.path, item.b.path))

    def _current(self) -> Overlap:
        if self.rows.current is None:
            raise Refusal("There is no pair here")
        return self.rows.current

    def _merge(self) -> _Merge:
        item = self._current()
        if not isinstance(item.source, Likeness):
            raise Refusal("That is for a pair of whole memories. Here, pick the line that holds.")
        merge = self._merges.get(item.finding.id)
        if merge is None or not merge.holds_in(self._snapshot):
            merge = self._merges[item.finding.id] = _Merge(self._snapshot, *keep_and_other(self._snapshot, item.source))
        return merge

    def _show_detail(self, keep: bool = False) -> None:
        item, snapshot = self.rows.current, self._snapshot
        self.query_one("#sides").display = self._is_pair
        self.places.display = not self._is_pair
        if not keep:
            self._option = 0
            self.activate(self.rows)
        if item is None:
            self.places.show((), keep=False)
            self.places.set_title("Places")
            self.plan.show([line(("Pairs appear here as soon as a file changes.", QUIET))], title="Plan")
        elif self._is_pair:
            merge = self._merge()
            self._show_side(self.keep, "KEEP", merge.keep, merge.ours, merge.choice.dropped, keep)
            self._show_side(self.other, "FOLD IN", merge.other, merge.theirs, merge.choice.left_out, keep)
            self.shell.select(merge.keep.path, 1)
        else:
            self.places.show(list(place_paragraphs(snapshot, item)), keep=keep)
            self.places.set_title(_ruling(snapshot, item))
            self._select_place()
        self.shell.show_hints()
        self._preview()

    def _show_side(
        self, box: ParagraphList, role: str, document: Document, pieces: list[Piece], off: frozenset[str], keep: bool
    ) -> None:
        box.show([sentence_paragraph(p, p.sentence.text not in off) for p in pieces[:_MOST_PIECES]], keep=keep)
        cut = f" · first {_MOST_PIECES} sentences" if len(pieces) > _MOST_PIECES else ""
        box.set_title(side_title(self._snapshot, role, document) + cut)

    def _select_place(self) -> None:
        place = places_of(self._current())[self.places.position or 0]
        self.shell.select(place.path, place.line)

    def _place_moved(self) -> None:
        self._option = 0
        self._select_place()
        self._preview()

    def _intents(self) -> list[Intent]:
        """What can be done if the line at the cursor is the one that holds."""
        item, at = self._current(), self.places.position or 0
        source = item.source
        if isinstance(source, Likeness):
            merge = self._merge()
            return [merging(merge.keep.path, merge.other.path, merge.choice, merge.draft)]
        if isinstance(source, Conflict):
            winner = source.stances[at]
            return list(filter(None, (updating(source, winner), retiring(self._snapshot, source, winner))))
        if isinstance(source, Repeat):
            places = places_of(item)
            return [rewording(places, places[at].text, places[at].path)] if at else list(item.finding.fixes)
        return [item.finding.fixes[at]]

    def _intent(self) -> Intent:
        intents = self._intents()
        return intents[self._option % len(intents)]

    def _preview(self) -> None:
        self.workers.cancel_group(self, "preview")
        if self.rows.current:
            self.in_background("preview", partial(self._plan_later, self._intent(), self._snapshot, self._is_pair))

    async def _plan_later(self, intent: Intent, snapshot: Snapshot, is_pair: bool) -> None:
        count = len(self._intents())
        title = (f"Plan {self._option % count + 1}/{count}: " if count > 1 else "") + intent.title
        title += ", as you edited it" if is_pair and self._merge().draft else ""
        await asyncio.sleep(_REST_SECONDS)
        try:
            plan = await asyncio.to_thread(intent.plan, snapshot)
        except Refusal as refusal:
            self.plan.show([line((str(refusal), BAD))], title=title)
            return
        lines = brief_lines(snapshot, plan)
        self.plan.show(lines, title=f"{title} ({size_of(visible_diffs(plan, snapshot.project))})")

    async def _review(self, intent: Intent) -> None:
        await self.shell.review(intent, [self._current().finding.id])

    async def do_apply(self) -> None:
        await self._review(self._intent())

    def do_next(self, step: int = 1) -> None:
        """Through each line's plans in turn."""
        if self._is_pair:
            raise Refusal("w swaps the sides, and S supersedes instead of merging")
        self._option += step
        if not 0 <= self._option < len(self._intents()):
            at = ((self.places.position or 0) + step) % len(places_of(self._current()))
            self.places.go_to(lambda row: row[0] == at)
            self._option = 0 if step > 0 else len(self._intents()) - 1
            self._select_place()
        self._preview()

    def do_previous(self) -> None:
        self.do_next(-1)

    async def _may_forget_draft(self, merge: _Merge) -> bool:
        message = "You have edited the merged text by hand, and this builds it again from the ticks."
        return not merge.draft or await self.shell.confirm("Discard your edit?", message, "Discard it")

    async def do_tick(self) -> None:
        merge = self._merge()
        box = self.keep if self.box is self.keep else self.other
        pieces = merge.ours if box is self.keep else merge.theirs
        if self.box is not box:
            self.activate(box)
            first = next((n for n, piece in enumerate(pieces) if _is_tickable(piece)), 0)
            box.go_to(lambda row: row[0] == first)
            self.shell.say("Space ticks a sentence. An unticked one is left out of the merge.")
            return
        if box.position is None or not _is_tickable(piece := pieces[box.position]):
            raise Refusal("A heading follows its text, and what both say is kept once")
        if await self._may_forget_draft(merge):
            dropped, left_out = merge.choice
            flipped = {piece.sentence.text}
            merge.choice = (
                Choice(dropped ^ flipped, left_out) if box is self.keep else Choice(dropped, left_out ^ flipped)
            )
            merge.draft = None
            self._show_detail(keep=True)

    async def do_swap(self) -> None:
        merge, key = self._merge(), self._current().finding.id
        if await self._may_forget_draft(merge):
            self._merges[key] = _Merge(self._snapshot, merge.other, merge.keep)
            self._show_detail()

    async def do_edit(self) -> None:
        if not self._is_pair:
            places = places_of(self._current())
            chosen = places[self.places.position or 0]
            if wording := await self.shell.ask_text(f"One wording for all {len(places)} places", chosen.text):
                await self._review(rewording(places, wording, chosen.path))
            return
        merge = self._merge()
        opened = merged_text(self._snapshot, merge.keep, merge.other, merge.choice)
        text = await self.shell.edit_text(
            f"{merge.keep.file_name}, merged", merge.draft.text if merge.draft else opened
        )
        if text is not None:
            merge.draft = None if text == opened else Draft(opened, text)
            self._preview()
            await self._review(merging(merge.keep.path, merge.other.path, merge.choice, merge.draft))

    async def do_supersede(self) -> None:
        source = self._current().source
        if not isinstance(source, Conflict):
            merge = self._merge()
            await self._review(superseding(merge.other.path, merge.keep.path))
        elif intent := retiring(self._snapshot, source, source.stances[self.places.position or 0]):
            await self._review(intent)
        else:
            raise Refusal("No memory or pattern stands against this line. a updates the others instead.")

    async def do_dismiss(self) -> None:
        item = self._current()
        await self.shell.apply(dismissing(self._snapshot, item), [item.finding.id])

    async def do_open(self) -> None:
        if self._is_pair:
            merge = self._merge()
            await self.shell.edit((merge.other if self.box is self.other else merge.keep).path)
        else:
            place = places_of(self._current())[self.places.position or 0]
            await self.shell.edit(place.path, place.line)

    def do_cancel(self) -> None:
        self.activate(self.rows)


def _is_tickable(piece: Piece) -> bool:
    return piece.standing is not Standing.SHARED and not piece.is_heading


def _ruling(snapshot: Snapshot, item: Overlap) -> str:
    source = item.source
    if isinstance(source, Conflict):
        return (
            verdict(snapshot, [side.statement.path for side in source.sides])
            or "Neither outranks the other: which holds?"
        )
    if isinstance(source, Repeat):
        return verdict(snapshot, [source.places[0].path, source.memory.path]) or "Said in several layers"
    return "Which one stays?"
