"""A merge, sentence by sentence: what is unticked is left out."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from memtend_engine import Refusal
from memtend_engine.features.overlaps import Merge, MergeChoice, Piece, Standing, aligned, toggled
from memtend_engine.model import Snapshot
from memtend_engine.store import short_name
from memtend_tui.session.merging import may_discard, with_edit, with_summary
from memtend_tui.session.session import InSession
from memtend_tui.views.dupes.rows import marked
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Dialog
from memtend_tui.widgets.text import GOOD, QUIET, line

_MOST_PIECES = 400
_REBUILDS = "This builds it again from the ticks."


class Sentences(RowList[tuple[int, bool, Text]]):
    """The cursor rests on a sentence's first row."""

    def __init__(self) -> None:
        super().__init__(lambda row, _: row[2], key=lambda row: row[:2], selectable=lambda row: row[1])
        self.pieces: list[Piece] = []
        self.unticked: frozenset[str] = frozenset()

    def on_resize(self) -> None:
        rows, room = [], max(8, (self.size.width or self.app.size.width // 2 - 2) - 7)
        for n, piece in enumerate(self.pieces[:_MOST_PIECES]):
            tick = ("[ ] ", QUIET) if piece.key in self.unticked else ("[x] ", GOOD)
            tick = (" =  ", QUIET) if piece.standing is Standing.SHARED else tick
            text = marked(piece.sentence.text, piece.twin)
            text.stylize("bold" if piece.is_heading else "")
            parts = text.wrap(self.app.console, room, overflow="fold", no_wrap=False)
            rows += [(n, not i, line("    " if i else tick, part)) for i, part in enumerate(parts)]
        self.fill(rows)

    def _reveal(self) -> None:
        super()._reveal()
        below = self.items[self.cursor : self.cursor + self.size.height]
        rows = sum(row[0] == below[0][0] for row in below)
        self.top = max(self.top, self.cursor + rows - self.size.height) if self.size.height else 0


class Ticking(InSession, Dialog[bool]):
    """Answers whether the merge was written. `settles` is the finding that it mends."""

    DEFAULT_CSS = "Ticking #both { layout: horizontal; }"
    HINTS = (
        ("tick", "tick"),
        ("tab", "other side"),
        ("swap", "swap"),
        ("edit", "edit the text"),
        ("apply", "merge"),
        ("cancel", "back"),
    )

    def __init__(self, snapshot: Snapshot, merge: Merge, settles: str) -> None:
        super().__init__()
        self._snapshot, self._merge, self._settles = snapshot, merge, settles
        self.parts = self._sides = Sentences(), Sentences()

    def content(self) -> ComposeResult:
        yield Container(*self.parts, id="both")

    def on_mount(self) -> None:
        self._start(self._merge)

    def _start(self, merge: Merge) -> None:
        self._merge, pair = merge, [self._snapshot.require(path) for path in (merge.keep, *merge.others)]
        sides = zip(self._sides, ("Keep", "Fold in"), pair, aligned(self._snapshot, *pair).pieces(), strict=True)
        for box, role, document, pieces in sides:
            box.pieces, box.unticked = pieces, frozenset()
            cut = f" · first {_MOST_PIECES} sentences" if len(pieces) > _MOST_PIECES else ""
            box.set_title(f"{role} {short_name(self._snapshot, document.path)}", cut)
            box.on_resize()

    async def do_tick(self) -> None:
        box = next(side for side in self._sides if side is self.box)
        piece = box.pieces[box.required("There is no sentence here")[0]]
        if piece.standing is Standing.SHARED:
            raise Refusal("Both say that in the same place, so it is kept once")
        if await may_discard(self.shell, self._merge, _REBUILDS):
            box.unticked = toggled(box.pieces, piece, box.unticked)
            choice = MergeChoice(*(side.unticked for side in self._sides))
            self._merge = self._merge._replace(choice=choice, draft=None)
            box.on_resize()

    async def do_swap(self) -> None:
        if await may_discard(self.shell, self._merge, _REBUILDS):
            self._start(Merge(self._merge.others[0], (self._merge.keep,)))

    async def do_edit(self, *, outside: bool = False) -> None:
        if merge := await with_edit(self.shell, self._snapshot, self._merge, outside=outside):
            self._merge = merge
            await self.do_apply()

    async def do_external_edit(self) -> None:
        await self.do_edit(outside=True)

    async def do_apply(self) -> None:
        if merge := await with_summary(self.shell, self._snapshot, self._merge):
            self._merge = merge
            if await self.shell.review(merge.intent, [self._settles]):
                self.dismiss(True)

    def do_cancel(self) -> None:
        self.shell.guarded(self._leave)

    async def _leave(self) -> None:
        if await may_discard(self.shell, self._merge, "Nothing is merged, and your edit is not kept."):
            self.dismiss(False)
