"""Putting Index in another order than load order, and keeping that order up with each scan."""

from dataclasses import replace
from functools import partial

from memtend_engine import Refusal
from memtend_engine.features.sweep import Order, fullest_index, needs_more_than_archiving
from memtend_engine.matching import Topic
from memtend_engine.model import Document, Snapshot, Store
from memtend_engine.text import counted
from memtend_tui.jobs import computed, in_thread
from memtend_tui.views.index.choosing import Choosing
from memtend_tui.views.index.rows import Divider
from memtend_tui.views.index.sweep_rows import TITLES, Listing, listing
from memtend_tui.widgets.screens import WIDE

EMPTY: dict[Order | None, str] = {
    **dict.fromkeys([None, *Order], "No memories yet; N starts one."),
    Order.RETIRE: "There is nothing to sweep. Esc shows every memory.",
    Order.TOPIC: "No two memories are about one thing. Esc shows every memory.",
}


class Ordering(Choosing):
    listed: Listing | None = None
    """None in load order."""
    _listed_for: Snapshot | None = None

    async def sort_by(self, order: Order, first: Store | None = None) -> None:
        snapshot = self.shell.report.snapshot
        self.shell.say("Sorting…")
        listed = await self._listing(snapshot, order, first)
        self._show_listing(listed, snapshot, keep=False)
        self.activate(self.rows)
        index = (first and snapshot.index_of(first)) or fullest_index(snapshot)
        if order is Order.RETIRE and index and await in_thread(needs_more_than_archiving, snapshot, index):
            self.shell.say("Archiving cannot make enough room. Move the index's own text out in Triage (1).")
        elif listed.likely:
            likely = counted(listed.likely, "memory")
            self.shell.say(f"{likely} may be over. Tick what can go; X archives, and nothing is deleted.")
        else:
            self.shell.say("")

    def leave_order(self) -> None:
        self.workers.cancel_group(self, "order")
        self.shell.say("")
        self._show_listing(None, None, keep=True)

    def keep_order_fresh(self) -> None:
        snapshot = self.shell.report.snapshot
        if self.listed and snapshot is not self._listed_for:
            self._listed_for = snapshot
            self.in_background("order", partial(self._relist, snapshot, self.listed.order, self.listed.first))

    async def _relist(self, snapshot: Snapshot, order: Order, first: Store | None) -> None:
        listed = await self._listing(snapshot, order, first)
        if self.listed and self.listed.order is order:
            self.listed = listed
            if self.display:
                self.refill()
            else:
                self.rows.fill(listed.rows)

    async def _listing(self, snapshot: Snapshot, order: Order, first: Store | None) -> Listing:
        if self.listed and not snapshot.complete:
            # Each scan asks git last, and the rows would jump about in the meantime.
            snapshot = replace(snapshot, gathered=self.listed.snapshot.gathered)
        return await computed(lambda _: listing(snapshot, order, first))

    def _show_listing(self, listed: Listing | None, snapshot: Snapshot | None, *, keep: bool) -> None:
        self.listed, self._listed_for = listed, snapshot
        self.set_class(listed is not None, "sweeping")
        self.on_resize()
        self.refill(keep=keep)

    def on_resize(self) -> None:
        """The text hangs from the list, unless there is room for it alongside."""
        self.rows.set_class(self.listed is not None and self.size.width < WIDE, "open")

    async def do_order(self) -> None:
        choices = [*((title, order.value) for order, title in TITLES.items()), ("In load order", "load")]
        if (chosen := await self.shell.choose("Sort the memories", choices)) == "load":
            self.leave_order()
        elif chosen:
            await self.sort_by(Order(chosen))

    def do_next(self, direction: int = 1) -> None:
        """To the next topic or divider. In the sweep, never past the likely ones, or a range would tick the rest."""
        rows, at = self.rows.items, self.rows.cursor
        if self.listed and self.listed.order is Order.RETIRE:
            about = self.listed.about
            if not (likely := [n for n, r in enumerate(rows) if isinstance(r, Document) and about[r.path].is_likely]):
                raise Refusal("No memory here is likely to be over.")
            self.rows.move(likely[-1 if direction > 0 else 0] - at)
            return
        stops = [n for n, row in enumerate(rows) if isinstance(row, Topic)] or [
            n
            for n, row in enumerate(rows)
            if isinstance(row, Document) and (n in (0, len(rows) - 1) or isinstance(rows[n + 1], Divider))
        ]
        onward = [n for n in stops[::direction] if (n - at) * direction > 0]
        if not onward:
            raise Refusal("The list has no more groups that way.")
        self.rows.move(onward[0] - at)

    def do_previous(self) -> None:
        self.do_next(-1)
