"""Conflicts and duplicates: two claims side by side, and the plain answers to them."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial
from itertools import chain, zip_longest
from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Horizontal

from memtend_engine import Preview, Refusal
from memtend_engine.audit import evident_warnings
from memtend_engine.features.links import linking
from memtend_engine.features.overlaps import (
    Merge,
    Overlap,
    answers_to,
    claims_of,
    dismissing,
    figures_of,
    is_worth_a_look,
    keep_and_other,
    overlaps,
    question_of,
    rewording,
)
from memtend_engine.findings import Finding, Place
from memtend_engine.matching import Likeness
from memtend_engine.model import Progress, Snapshot
from memtend_engine.plans import Intent, visible_diffs
from memtend_engine.text import counted
from memtend_tui.jobs import computed, in_thread
from memtend_tui.session.session import View
from memtend_tui.views.dupes.rows import brief_lines, draw_overlap, memory_lines, place_lines
from memtend_tui.views.dupes.ticking import Ticking
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.choices import Choices, Option
from memtend_tui.widgets.diff import READING_SECONDS, UNSEEN, notice_lines, size_of
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Hints
from memtend_tui.widgets.text import BAD, line

_REST_SECONDS = 0.06
_LARGE_STORE = 2_000
_NOUNS = {"conflict": "conflict", "duplicate": "duplicate", "repeat": "repeat", "related": "suggestion"}
_SIDES = ("first", "second", "third")
_WORDS = {"first": "the first holds", "second": "the second holds", "third": "the third holds", "agree": "they agree"}


class DupesPane(View):
    DEFAULT_CSS = """
    DupesPane #pairs { height: 20%; min-height: 2; }
    DupesPane #claims { height: 1fr; }
    DupesPane #plan { height: 1fr; }
    """
    OWN_KEYS: ClassVar = {"f": "pick:first", "s": "pick:second", "t": "pick:third", "m": "pick:agree", "F": "fixes"}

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
        self.first, self.second = Reader("First"), Reader("Second")
        self.plan, self.choices = Reader(id="plan"), Choices(rows=1)
        self._claims = Horizontal(self.first, self.second, id="claims")
        self._claims.display = self.plan.display = self.choices.display = False
        self._listed: Snapshot | None = None
        self._found: Sequence[Overlap] = ()
        self._wanted: str | None = None
        self._query = ""
        self._answers: dict[str, Intent] = {}
        self._picked: str | None = None
        self._shown: Preview | None = None
        self._shown_at = 0.0

    @property
    def snapshot(self) -> Snapshot:
        """The one that the rows came from."""
        return self._listed or self.shell.snapshot

    @property
    def item(self) -> Overlap:
        return self.rows.required("There is no pair here")

    def compose(self) -> ComposeResult:
        yield from (self.rows, self._claims, self.plan, self.choices)

    def boxes(self) -> Sequence[Box]:
        claims = (self.first, self.second) if self.rows.current else ()
        return (self.rows, *claims, self.plan) if self._picked else (self.rows, *claims)

    def hints(self) -> Hints:
        if not self.rows.current:
            way_on = ("cancel", "clear the filter") if self._query else ("view_triage", "triage")
            return (way_on, ("dismissed", "dismissed"), ("undo", "undo"))
        if not self._picked:
            return (("j/k", "move"), ("tab", "next box"), ("open", "open the file"), ("undo", "undo"))
        finer = [("tick", "choose sentences")] * (self._picked == "agree" and isinstance(self.item.source, Likeness))
        return (("apply", "apply"), *finer, ("tab", "next box"), ("cancel", "back"))

    def menu(self) -> Hints:
        if not self.rows.current:
            return self.hints()
        entries = [(f"pick:{each}", f"{_WORDS[each]}: {intent.title}") for each, intent in self._answers.items()]
        entries.append(("dismiss", "Keep both, and stop asking"))
        if isinstance(self.item.source, Likeness):
            entries.append(("tick", "Merge the two, choosing sentences or editing the text"))
        else:
            entries.append(("edit", "Type one wording for every place"))
        if self.item.a.path != self.item.b.path:
            entries.append(("link", "Link the first to the second"))
        return (
            *entries,
            ("fixes", "Choose another change"),
            ("open", "Open the file"),
            ("filter", "Show only some pairs"),
        )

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
        verdicts = [item.verdict for item in found]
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
        item = self.rows.current
        self._claims.display = self.choices.display = bool(item)
        self._answers = {}
        if not keep:
            self.activate(self.rows)
        if item:
            holds, agree = answers_to(self.snapshot, item)
            self._answers = dict(zip(_SIDES, holds, strict=False)) | ({"agree": agree} if agree else {})
            self._show_claims(item, keep)
        decided = next((answer for answer, intent in self._answers.items() if intent.recommended), None)
        self._pick(self._picked if keep else decided)

    def _show_claims(self, item: Overlap, keep: bool) -> None:
        snapshot, claims = self.snapshot, claims_of(item)
        if claims:
            first, second, *others = (
                place_lines(snapshot, claims[not n][0], places, figure)
                for n, (places, figure) in enumerate(zip_longest(claims, figures_of(item)))
            )
            for n, lines in enumerate(others):
                second = chain(second, [line(("Another" if n else "Third", "bold underline"))], lines)
        else:
            a, b = (snapshot.documents[place.path] for place in (item.a, item.b))
            first, second = memory_lines(snapshot, a, b), memory_lines(snapshot, b, a)
        self.first.show(first, keep_place=keep)
        self.second.show(second, keep_place=keep)
        self.shell.select(*item.a)

    def _pick(self, answer: str | None) -> None:
        self.workers.cancel_group(self, "preview")
        if not answer and self.box is self.plan:
            self.activate(self.rows)
        self._picked, self._shown = answer if answer in self._answers else None, None
        self.plan.display = bool(self._picked)
        if self.rows.current:
            figures = zip(_SIDES, figures_of(self.item), strict=False)
            words = _WORDS | {side: f"{figure} holds" for side, figure in figures}
            words["agree"] += ": merge" if isinstance(self.item.source, Likeness) else ": keep one"
            options = [Option(self.key_for(f"pick:{each}"), words[each], each == answer) for each in self._answers]
            neither = "unrelated" if "agree" in self._answers else "they agree, or are unrelated"
            self.choices.show(question_of(self.snapshot, self.item), [*options, Option("x", neither)])
        if self._picked:
            intent = self._answers[self._picked]
            # The last plan must not stand under this pair while its own is worked out.
            self.plan.show((), title=intent.title)
            self.in_background("preview", partial(self._plan_later, intent, self.snapshot))
        self.shell.show_hints()

    async def _plan_later(self, intent: Intent, snapshot: Snapshot) -> None:
        await asyncio.sleep(_REST_SECONDS)
        try:
            preview = await in_thread(self.shell.workspace.preview, intent, snapshot)
        except Refusal as refusal:
            self.plan.show([line((str(refusal), BAD))])
            return
        plan, lost = preview.plan, await in_thread(preview.losses)
        warnings = await in_thread(evident_warnings, snapshot, plan) or ()
        lines = chain(notice_lines(plan, warnings, lost), brief_lines(snapshot, plan))
        size = size_of(visible_diffs(plan, snapshot.project))
        self.plan.show(
            lines if plan.changes else [line("Nothing would change.")], title=intent.title, aside=f" ({size})"
        )
        self._shown, self._shown_at = preview, time.monotonic()

    def do_pick(self, answer: str) -> None:
        if self.item and answer not in self._answers:
            raise Refusal("That is no answer to this pair. The box at the bottom has them all.")
        self._pick(answer)

    async def do_apply(self) -> None:
        """A change that was not wholly on screen is reviewed first."""
        item, shown = self.item, self._shown
        if not self._picked:
            raise Refusal("Pick an answer first, to see what it would change.")
        was_read = shown and self.plan.shows_all and time.monotonic() - self._shown_at > READING_SECONDS
        intent = self._answers[self._picked]
        if await self.shell.carry_out(intent, [item.finding.id], review=not was_read, shown=shown, why=UNSEEN):
            self._settle(item)

    async def _review(self, intent: Intent, item: Overlap) -> None:
        """The pair is passed in, since a scan may move the cursor while a dialog is open."""
        if await self.shell.review(intent, [item.finding.id]):
            self._settle(item)

    def _settle(self, item: Overlap) -> None:
        """Go on to the next pair without waiting for the scan."""
        self._found = [other for other in self._found if other is not item]
        self._fill()

    async def do_tick(self) -> None:
        item = self.item
        if not isinstance(item.source, Likeness):
            raise Refusal("Only two whole memories can be merged. Here, e gives every place one wording.")
        keep, other = keep_and_other(self.snapshot, item.source)
        if await self.shell.ask(Ticking(self.snapshot, Merge(keep.path, (other.path,)), item.finding.id)):
            self._settle(item)

    async def do_edit(self) -> None:
        item = self.item
        if isinstance(item.source, Likeness):
            await self.do_tick()
            return
        claims = claims_of(item)
        chosen, places = claims[self.box is self.second][0], [*chain(*claims)]
        which = "both" if len(places) == 2 else f"all {len(places)}"
        if wording := await self.shell.ask_text(f"One wording for {which} places", chosen.text):
            await self._review(rewording(places, wording, chosen.path), item)

    async def do_fixes(self) -> None:
        item = self.item
        if fix := await self.shell.choose("Which change?", [(fix.title, fix) for fix in item.finding.fixes]):
            await self._review(fix, item)

    async def do_link(self) -> None:
        await self.shell.review(linking(self.item.a.path, self.item.b.path))

    async def do_dismiss(self) -> None:
        item = self.item
        if await self.shell.apply(dismissing(self.snapshot, item), [item.finding.id]):
            self._settle(item)

    async def do_open(self) -> None:
        place = self.item.b if self.box is self.second else self.item.a
        await self.shell.edit(place.path, place.line)

    async def do_filter(self) -> None:
        self._query = await self.shell.ask_text("Show only pairs with", self._query, "a kind, file or word") or ""
        self._fill()

    def do_cancel(self) -> None:
        if self._picked:
            self._pick(None)
        elif self.box is self.rows and self._query:
            self._query = ""
            self._fill()
        self.activate(self.rows)


def _places(item: Overlap) -> list[Place]:
    return [item.a, item.b, *(Place(place.path, place.line) for place in chain(*claims_of(item)))]


def _concerns(item: Overlap, path: str | None, number: int | None = None) -> bool:
    return any(path == file and number in (None, at) for file, at in _places(item))


def _matches(snapshot: Snapshot, item: Overlap, words: list[str]) -> bool:
    names = (snapshot.documents[path].label for path, _ in _places(item))
    text = " ".join((item.kind, *names, *item.reasons)).casefold()
    return all(word in text for word in words)
