"""Ticking memories in Index, and what can be done to all that is ticked."""

from collections.abc import Sequence
from functools import partial

from memtend_engine import Refusal
from memtend_engine.audit import archiving_selected
from memtend_engine.features.sweep import (
    Meter,
    deleting_all,
    meter_without,
    sinking_all,
    starring_all,
    verifying_all,
    with_its_effect,
)
from memtend_engine.matching import Topic
from memtend_engine.model import Document
from memtend_engine.plans import Intent
from memtend_engine.store import STAR_MEANINGS, is_put_away, named
from memtend_tui.jobs import in_thread
from memtend_tui.session.session import Session, View
from memtend_tui.views.index.sweep_rows import SweepRow
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.ticks import Ticks


def paths_of(row: SweepRow | None) -> tuple[str, ...]:
    return (row.path,) if isinstance(row, Document) else row.paths if isinstance(row, Topic) else ()


class Choosing(View):
    """The pane that derives from it supplies the rows, and their title."""

    def __init__(self, rows: RowList[SweepRow]) -> None:
        super().__init__()
        self.rows = rows
        self.ticks = Ticks(rows, paths_of)
        self.meter: Meter | None = None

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
            await self._review(verifying_all(paths))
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


async def choose_priority(shell: Session, paths: Sequence[str]) -> Intent | None:
    choices = [
        (f"{priority}\t{meaning}", starring_all(paths, priority))
        for priority, meaning in reversed(STAR_MEANINGS.items())
        if priority
    ]
    choices.append(("No star\treference", starring_all(paths, None)))
    choices.append(("Sink\tno star, and last in the index", sinking_all(paths)))
    return await shell.choose(f"Priority of {named(paths)}", choices)
