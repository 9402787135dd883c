"""Two whole memories side by side, merged by ticking sentences."""

from memtend_engine.errors import Refusal
from memtend_engine.features.overlaps.alignment import Piece, Standing
from memtend_engine.features.overlaps.findings import keep_and_other
from memtend_engine.features.overlaps.merge import (
    EditedMerge,
    MergeChoice,
    compared,
    merged_text,
    merging,
    sides,
    usual_choice,
)
from memtend_engine.matching.alike_files import Likeness
from memtend_engine.model import Document, Intent, Snapshot
from memtend_engine.store.supersede import superseding
from memtend_tui.dialogs.ask import EditText
from memtend_tui.views.dupes.rows import PairsView, ParagraphList, sentence_paragraph, side_facts
from memtend_tui.widgets.screens import Hints
from memtend_tui.widgets.text import unprefixed

_MOST_PIECES = 400


class _Merge:
    """The user's work on one pair, kept while they look at others."""

    def __init__(self, snapshot: Snapshot, keep: Document, other: Document) -> None:
        self.keep, self.other = keep, other
        self.ours, self.theirs = compared(*sides(snapshot, keep, other))
        self.choice = usual_choice(self.theirs)
        self.draft: EditedMerge | None = None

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
        self._merges: dict[str, _Merge] = {}

    @property
    def _merge(self) -> _Merge:
        item, snapshot = self._pane.item, self._pane.snapshot
        if not isinstance(item.source, Likeness):
            raise Refusal("That is for a pair of whole memories. Here, pick the line that holds.")
        merge = self._merges.get(item.finding.id)
        if merge is None or not merge.holds_in(snapshot):
            merge = self._merges[item.finding.id] = _Merge(snapshot, *keep_and_other(snapshot, item.source))
        return merge

    def show(self, keep: bool) -> None:
        merge = self._merge
        self._show_side(self.keep, "Keep", merge.keep, merge.ours, merge.choice.dropped, keep)
        self._show_side(self.other, "Fold in", merge.other, merge.theirs, merge.choice.left_out, keep)
        self._pane.shell.select(merge.keep.path, 1)

    def _show_side(
        self, box: ParagraphList, role: str, document: Document, pieces: list[Piece], off: frozenset[str], keep: bool
    ) -> None:
        box.show([sentence_paragraph(p, p.sentence.text not in off) for p in pieces[:_MOST_PIECES]], keep=keep)
        cut = f" · first {_MOST_PIECES} sentences" if len(pieces) > _MOST_PIECES else ""
        box.set_title(f"{role} {unprefixed(document.stem)}{side_facts(self._pane.snapshot, document)}{cut}")

    def intent(self) -> Intent:
        merge = self._merge
        return merging(merge.keep.path, merge.other.path, merge.choice, merge.draft)

    def heading(self) -> str:
        return "Plan, as you edited it" if self._merge.draft else "Plan"

    def turn(self, step: int) -> None:
        raise Refusal("w swaps the sides, and S supersedes instead of merging")

    async def _may_forget_draft(self, merge: _Merge) -> bool:
        message = "You have edited the merged text by hand, and this builds it again from the ticks."
        return not merge.draft or await self._pane.shell.confirm("Discard your edit?", message, "Discard it")

    async def tick(self) -> None:
        merge = self._merge
        box = self.keep if self._pane.box is self.keep else self.other
        pieces = merge.ours if box is self.keep else merge.theirs
        if self._pane.box is not box:
            self._pane.activate(box)
            first = next((n for n, piece in enumerate(pieces) if _is_tickable(piece)), 0)
            box.go_to(lambda row: row[0] == first)
            self._pane.shell.say("Space ticks a sentence. An unticked one is left out of the merge.")
            return
        if box.position is None or not _is_tickable(piece := pieces[box.position]):
            raise Refusal("A heading follows its text, and what both say is kept once")
        if await self._may_forget_draft(merge):
            dropped, left_out = merge.choice
            flipped = {piece.sentence.text}
            merge.choice = (
                MergeChoice(dropped ^ flipped, left_out)
                if box is self.keep
                else MergeChoice(dropped, left_out ^ flipped)
            )
            merge.draft = None
            self._pane.show_detail(keep=True)

    async def swap(self) -> None:
        merge, key = self._merge, self._pane.item.finding.id
        if await self._may_forget_draft(merge):
            self._merges[key] = _Merge(self._pane.snapshot, merge.other, merge.keep)
            self._pane.show_detail()

    async def edit(self) -> None:
        pane, merge = self._pane, self._merge
        opened = merged_text(pane.snapshot, merge.keep, merge.other, merge.choice)
        start = merge.draft.text if merge.draft else opened
        text = await pane.shell.ask(EditText(f"{merge.keep.file_name}, merged", start, merge.keep.with_text(start)))
        if text is not None:
            merge.draft = None if text == opened else EditedMerge(opened, text)
            pane.preview()
            await pane.review(merging(merge.keep.path, merge.other.path, merge.choice, merge.draft))

    def superseding(self) -> Intent:
        return superseding(self._merge.other.path, self._merge.keep.path)

    async def open(self) -> None:
        merge = self._merge
        await self._pane.shell.edit((merge.other if self._pane.box is self.other else merge.keep).path)


def _is_tickable(piece: Piece) -> bool:
    return piece.standing is not Standing.SHARED and not piece.is_heading
