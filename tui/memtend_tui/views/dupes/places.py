"""The lines that disagree or repeat each other, and the plans that follow from the one that holds."""

from memtend_engine import Refusal
from memtend_engine.features.overlaps import Conflict, Overlap, Repeat, retiring_losers, rewording, updating
from memtend_engine.matching import Statement
from memtend_engine.model import Snapshot
from memtend_engine.plans import Intent
from memtend_engine.store import who_wins
from memtend_tui.views.dupes.holder import PairsView
from memtend_tui.views.dupes.rows import place_paragraphs, places_of
from memtend_tui.widgets.paragraphs import ParagraphList
from memtend_tui.widgets.screens import Hints


class Places:
    HINTS: Hints = (
        *(("apply", "apply"), ("next", "next plan"), ("tab", "pick a line"), ("edit", "reword all")),
        *(("dismiss", "dismiss"), ("undo", "undo"), ("filter", "filter"), ("open", "open")),
    )

    def __init__(self, pane: PairsView) -> None:
        self.lines = ParagraphList(self._moved, id="places").add_class("snug")
        self.boxes = (self.lines,)
        self._pane = pane
        self._option = 0

    @property
    def _at(self) -> int:
        return self.lines.position or 0

    @property
    def _place(self) -> Statement:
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
