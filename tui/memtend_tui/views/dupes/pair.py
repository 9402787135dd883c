"""Two whole memories side by side, merged by ticking sentences."""

from memtend_engine import Refusal
from memtend_engine.features.overlaps import (
    Merge,
    MergeChoice,
    Overlap,
    Piece,
    Standing,
    aligned,
    keep_and_other,
    toggled,
)
from memtend_engine.matching import Likeness
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import Intent
from memtend_engine.store import superseding
from memtend_tui.session.merging import may_discard, with_edit, with_summary
from memtend_tui.views.dupes.holder import PairsView
from memtend_tui.views.dupes.rows import sentence_paragraph, side_facts
from memtend_tui.widgets.paragraphs import ParagraphList
from memtend_tui.widgets.screens import Hints
from memtend_tui.widgets.text import unprefixed

_MOST_PIECES = 400
_REBUILDS = "This builds it again from the ticks."


class _Work:
    """The user's work on one pair, kept while they look at others."""

    def __init__(self, snapshot: Snapshot, keep: Document, other: Document) -> None:
        self.keep, self.other = keep, other
        self.ours, self.theirs = aligned(snapshot, keep, other).pieces()
        self.merge = Merge(keep.path, (other.path,))

    @property
    def choice(self) -> MergeChoice:
        return self.merge.choice or MergeChoice()

    def holds_in(self, snapshot: Snapshot) -> bool:
        return all(snapshot.documents[document.path].raw == document.raw for document in (self.keep, self.other))


class Pair:
    HINTS: Hints = (
        *(("apply", "merge"), ("tick", "tick"), ("edit", "edit"), ("swap", "swap"), ("supersede", "supersede")),
        *(("dismiss", "not duplicates"), ("undo", "undo"), ("tab", "box"), ("filter", "filter"), ("open", "open")),
    )

    def __init__(self, pane: PairsView) -> None:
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
            work = self._works[item.finding.id] = _Work(snapshot, *keep_and_other(snapshot, item.source))
        return work

    def show(self, keep: bool) -> None:
        work = self._work
        self._show_side(self.keep, "Keep", work.keep, work.ours, work.choice.dropped, keep)
        self._show_side(self.other, "Fold in", work.other, work.theirs, work.choice.left_out, keep)
        self._pane.shell.select(work.keep.path, 1)

    def _show_side(
        self, box: ParagraphList, role: str, document: Document, pieces: list[Piece], off: frozenset[str], keep: bool
    ) -> None:
        box.show([sentence_paragraph(p, p.key not in off) for p in pieces[:_MOST_PIECES]], keep=keep)
        cut = f" · first {_MOST_PIECES} sentences" if len(pieces) > _MOST_PIECES else ""
        box.set_title(f"{role} {unprefixed(document.stem)}{side_facts(self._pane.snapshot, document)}{cut}")

    def intent(self) -> Intent:
        return self._work.merge.intent

    def heading(self) -> str:
        return "Plan, as you edited it" if self._work.merge.draft else "Plan"

    def turn(self, step: int) -> None:
        raise Refusal("w swaps the sides, and S supersedes instead of merging")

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
            work.merge = work.merge._replace(choice=choice, draft=None)
            self._pane.show_detail(keep=True)

    async def swap(self) -> None:
        work, key, snapshot = self._work, self._pane.item.finding.id, self._pane.snapshot
        if await may_discard(self._pane.shell, work.merge, _REBUILDS):
            self._works[key] = _Work(snapshot, work.other, work.keep)
            self._pane.show_detail()

    async def edit(self, *, outside: bool = False) -> None:
        work, item = self._work, self._pane.item
        if merge := await with_edit(self._pane.shell, self._pane.snapshot, work.merge, outside=outside):
            work.merge = merge
            self._pane.preview()
            await self._finish(work, item)

    async def apply(self) -> None:
        await self._finish(self._work, self._pane.item)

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
