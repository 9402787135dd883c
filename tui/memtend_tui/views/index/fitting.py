"""Fitting an index: the steps that bring it to a target, what each saves, and the change itself."""

from collections import Counter
from itertools import chain

from rich.text import Text

from memtend_engine import Refusal
from memtend_engine.audit import new_warnings
from memtend_engine.features.index import Fitting, Step
from memtend_engine.features.sweep import fullest_index, indexes_by_fullness
from memtend_engine.instructions import index_load
from memtend_engine.model import Document
from memtend_engine.plans import visible_diffs
from memtend_engine.store import USUAL_TARGET, short_name
from memtend_engine.text import LineKind
from memtend_engine.workspace import Preview
from memtend_tui.jobs import computed
from memtend_tui.session.session import InSession, Session
from memtend_tui.widgets.diff import diff_lines, notice_lines
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Dialog, Hints
from memtend_tui.widgets.text import ACCENT, BAD, GOOD, QUIET, fit, line

_PARTS = {LineKind.BLANK: "blank", LineKind.HEADING: "headings", LineKind.ENTRY: "entries", LineKind.WRAPPED: "entries"}
_BAR_CELLS = 16
_TARGET_STEP = 10


class FitIndex(InSession, Dialog[tuple[Fitting, Preview]]):
    DEFAULT_CSS = "FitIndex #parts { height: 2; } FitIndex RowList { height: 4; }"

    def __init__(self, indexes: list[Document]) -> None:
        super().__init__()
        self._indexes, self._percent = indexes, USUAL_TARGET
        self._skipped: set[Step] = set()
        self._planned: tuple[Fitting, Preview] | None = None
        self.makeup = Reader(id="parts", classes="open")
        self.rows: RowList[Step] = RowList(self._draw, title="Steps", classes="open")
        self.change = Reader()
        self.parts = (self.makeup, self.rows, self.change)

    def boxes(self) -> tuple[RowList[Step], Reader]:
        return self.rows, self.change

    def hints(self) -> Hints:
        others = [("next", "next index")] * (len(self._indexes) > 1)
        steps = (("+/-", "target"), ("tick", "skip a step"))
        return (("apply", "apply"), *steps, *others, ("right", "diff"), ("cancel", "back"))

    def on_mount(self) -> None:
        self.rows.fill([*Step])
        self._replan()

    def _replan(self) -> None:
        index, snapshot = self._indexes[0], self.shell.snapshot
        load, sizes = index_load(index, snapshot.settings), Counter[str]()
        for n, text in enumerate(text for text in index.index_lines if text.kind is not LineKind.HIDDEN):
            sizes[_PARTS.get(text.kind, "own text")] += 1 if load.by_lines else len(text.text) + (n > 0)
        bars = (
            (name, size, "▇" * round(_BAR_CELLS * size / (sizes.total() or 1))) for name, size in sizes.most_common()
        )
        parts = (line(f" {name} {size:,} ", (f"{bar} ", ACCENT)) for name, size, bar in bars)
        aside = f" · {load} · target {self._percent}%"
        self.makeup.show([line(*parts)], title=short_name(snapshot, index.path), aside=aside)
        self._planned = None
        self.change.show((), title="Planning…")
        self.rows.redraw()
        self.in_background("plan", self._plan)

    async def _plan(self) -> None:
        fitting, shell = Fitting(self._indexes[0].path, self._percent, self._skipped), self.shell
        try:
            preview = await computed(lambda _: shell.workspace.preview(fitting.intent, shell.snapshot))
        except Refusal as refusal:
            self.change.show([line((str(refusal), BAD))], title="It cannot be done")
            return
        project = preview.snapshot.project
        lost, diffs = await computed(lambda _: (preview.losses(), visible_diffs(preview.plan, project)))
        lines = chain(notice_lines(preview.plan, (), lost), diff_lines(diffs, project))
        self.change.show(lines, title=f"After: {fitting.verdict}" if diffs else "Nothing to change")
        self._planned = fitting, preview
        self.rows.redraw()

    def _draw(self, step: Step, width: int) -> Text:
        box = ("[ ] ", QUIET) if step in self._skipped else ("[x] ", f"bold {GOOD}")
        if not (taken := self._planned and self._planned[0].taken.get(step)):
            is_idle = bool(self._planned) and step not in self._skipped
            return line(box, (fit(step, width - 22), QUIET), (f"{'saves nothing here' * is_idle:>18}", QUIET))
        lines, units = taken.after.lines - taken.before.lines, taken.after.units - taken.before.units
        saving = f"{lines:+,} lines" if taken.before.by_lines else f"{units:+,} characters"
        return line(box, fit(taken.words, width - 24), f"{saving:>20}")

    def do_tick(self) -> None:
        self._skipped ^= {self.rows.required("There are no steps")}
        self._replan()

    def do_more(self, step: int = _TARGET_STEP) -> None:
        self._percent = max(_TARGET_STEP, min(100, self._percent + step))
        self._replan()

    def do_less(self) -> None:
        self.do_more(-_TARGET_STEP)

    def do_next(self, step: int = 1) -> None:
        self._indexes = [*self._indexes[step:], *self._indexes[:step]]
        self._replan()

    def do_sweep(self) -> None:
        self.shell.select(self._indexes[0].path)
        self.dismiss(None)
        self.shell.call_later(self.shell.act, "sweep")

    def do_apply(self) -> None:
        if self._planned:
            self.dismiss(self._planned)
        else:
            self.say("No plan is showing yet.", error=True)


async def do_fit(shell: Session) -> None:
    """Open the selected file's index, unless that is small already and another is not."""
    snapshot, selected = shell.snapshot, shell.selected_file
    if not (indexes := indexes_by_fullness(snapshot)):
        raise Refusal("This project has no index to fit")
    own = selected and snapshot.index_of(selected.store)
    is_full = own in indexes and own and index_load(own, snapshot.settings).share * 100 > USUAL_TARGET
    first = own if is_full else fullest_index(snapshot)
    if chosen := await shell.ask(FitIndex(sorted(indexes, key=lambda index: index is not first))):
        fitting, preview = chosen
        warnings = await computed(lambda progress: new_warnings(preview.snapshot, preview.plan, progress=progress))
        is_done = await shell.carry_out(fitting.intent, review=bool(warnings), shown=preview, warnings=warnings)
        if is_done and fitting.still_over:
            shell.say(f"Applied. {fitting.still_over}", then="u undoes it.")
