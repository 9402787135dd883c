"""Ticking memories in Index, acting on all that is ticked, and putting the list in another order."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from memtend_engine import Refusal
from memtend_engine.audit import archiving_selected, settling_pins
from memtend_engine.features.sweep import (
    Meter,
    Order,
    deleting_all,
    meter_without,
    sinking_all,
    starring_all,
    verifying_all,
    with_its_effect,
)
from memtend_engine.matching import Topic
from memtend_engine.model import Document, Snapshot, Store
from memtend_engine.plans import Intent
from memtend_engine.store import STAR_MEANINGS, is_put_away, named
from memtend_engine.text import counted
from memtend_tui.jobs import computed, in_thread
from memtend_tui.session.session import Session, View
from memtend_tui.views.index.rows import TITLES, Divider, Listing, SweepRow, listing
from memtend_tui.widgets.rows import RowList, Ticks
from memtend_tui.widgets.screens import WIDE

EMPTY: dict[Order | None, str] = {
    **dict.fromkeys([None, *Order], "No memories yet; N starts one."),
    Order.RETIRE: "There is nothing to sweep. Esc shows every memory.",
    Order.TOPIC: "No two memories are about one thing. Esc shows every memory.",
}


async def choose_priority(shell: Session, paths: Sequence[str]) -> Intent | None:
    choices = [
        (f"{priority}\t{meaning}", starring_all(paths, priority))
        for priority, meaning in reversed(STAR_MEANINGS.items())
        if priority
    ]
    choices.append(("No star\treference", starring_all(paths, None)))
    choices.append(("Sink\tno star, and last in the index", sinking_all(paths)))
    return await shell.choose(f"Priority of {named(paths)}", choices)


def paths_of(row: SweepRow | None) -> tuple[str, ...]:
    return (row.path,) if isinstance(row, Document) else row.paths if isinstance(row, Topic) else ()


class Choosing(View):
    """The pane that derives from it supplies the rows, and their title."""

    def __init__(self, rows: RowList[SweepRow]) -> None:
        super().__init__()
        self.rows = rows
        self.ticks = Ticks(rows, paths_of)
        self.meter: Meter | None = None
        self.listed: Listing | None = None
        """None in load order."""
        self._listed_for: Snapshot | None = None

    def refill(self, keep: bool = True) -> None:
        raise NotImplementedError

    def show_title(self) -> None:
        raise NotImplementedError

    def ticked_paths(self) -> list[str]:
        """In the order of the list, and then those that a search hides."""
        shown = [path for row in self.rows.items for path in paths_of(row) if path in self.ticks.keys]
        return list(dict.fromkeys([*shown, *sorted(map(str, self.ticks.keys))]))

    def chosen_paths(self) -> list[str]:
        row = self.rows.current
        return self.ticked_paths() or (list(row.paths) if isinstance(row, Topic) else [])

    def count_ticks(self) -> None:
        self.show_title()
        self.in_background("meter", partial(self._measure, frozenset(map(str, self.ticks.keys))))

    async def _measure(self, paths: frozenset[str]) -> None:
        self.meter = await in_thread(meter_without, self.shell.snapshot, paths)
        self.show_title()

    def do_tick(self) -> None:
        is_heading = isinstance(self.rows.current, Topic)
        self.ticks.toggle()
        self.rows.move(0 if is_heading else 1)
        self.count_ticks()

    def do_tick_range(self) -> None:
        self.ticks.extend()
        self.count_ticks()

    def do_tick_all(self) -> None:
        self.ticks.toggle_all()
        self.count_ticks()

    def untick(self) -> None:
        self.ticks.keys = set()
        self.rows.redraw()
        self.count_ticks()

    async def _review(self, intent: Intent) -> bool:
        if is_done := await self.shell.review(intent):
            self.untick()
        return is_done

    async def do_archive(self) -> None:
        """Bringing one memory back needs no review. After archiving, the cursor goes on to the next that is left."""
        shell = self.shell
        chosen = [document for path in self.chosen_paths() if (document := shell.snapshot.find(path))]
        if not chosen and is_put_away(shell.document):
            await shell.apply(archiving_selected([shell.document]))
            return
        chosen = chosen or [shell.document]
        going, rows, at = {document.path for document in chosen}, self.rows.items, self.rows.cursor
        left = (row.path for row in (*rows[at:], *rows[at::-1]) if isinstance(row, Document) and row.path not in going)
        following = next(left, None)
        intent = archiving_selected(chosen)
        if intent.kind == "restore":
            await self._review(intent)
        elif await self._review(with_its_effect(intent, [document.path for document in chosen])):
            shell.select(following)
            self.refill()

    async def do_delete(self) -> None:
        if paths := self.chosen_paths():
            await self._review(deleting_all(paths))
        else:
            self.shell.act("delete", anywhere=True)

    async def do_verify(self) -> None:
        if paths := self.chosen_paths():
            await self._review(settling_pins(self.shell.report, paths, verifying_all(paths)))
        else:
            self.shell.act("verify", anywhere=True)

    async def do_priority(self) -> None:
        if not (paths := self.chosen_paths()):
            self.shell.act("priority", anywhere=True)
        elif intent := await choose_priority(self.shell, paths):
            await self._review(intent)

    async def do_merge(self) -> None:
        from memtend_tui.session.merging import merge_memories

        memories = list(map(self.shell.snapshot.require, self.chosen_paths()))
        if len(memories) < 2:
            raise Refusal("Tick two or more memories to merge, with space. t groups those that belong together.")
        choices = [(f"{memory.stem}\t{memory.description}", memory.path) for memory in memories]
        keep = await self.shell.choose("Merge into which one?", choices, "It keeps its name, and takes in the others.")
        if keep and await merge_memories(self.shell, keep, [m.path for m in memories if m.path != keep]):
            self.shell.select(keep)
            self.untick()

    async def sort_by(self, order: Order, first: Store | None = None) -> None:
        snapshot = self.shell.report.snapshot
        self.shell.say("Sorting…")
        listed = await self._listing(snapshot, order, first)
        self._show_listing(listed, snapshot, keep=False)
        self.activate(self.rows)
        if listed.likely:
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
