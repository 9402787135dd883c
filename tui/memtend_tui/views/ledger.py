"""The status rows, each trusted or not and why, and the recovery baseline."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from memtend_engine import Refusal
from memtend_engine.features.ledger import (
    Doubt,
    LedgerRow,
    Standing,
    adding_verdict,
    baseline_standing,
    confirming,
    distrusted,
    edited_recovery,
    find_baseline,
    ledger_rows,
    left_unchecked,
    proposal,
    recovery,
    retirement,
)
from memtend_engine.model import Document, Presence, Snapshot
from memtend_engine.text import counted
from memtend_tui.dialogs import EditText
from memtend_tui.session.session import View
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.choices import Choices, Option
from memtend_tui.widgets.reader import Hanging, Line, Reader
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Hints
from memtend_tui.widgets.text import BAD, CAUTION, GOOD, QUIET, fit, line

_STANDINGS = {
    Doubt.MISSING: ("missing", f"bold {BAD}"),
    Doubt.UNCOMMITTED: ("not in git", CAUTION),
    Doubt.UNDATED: ("undated", CAUTION),
    Doubt.PATH: ("path only", CAUTION),
}
_OFFERS = {
    Standing.MISSING: "write",
    Standing.OUTDATED: "refresh",
    Standing.CURRENT: "edit",
    Standing.OUTLIVED: "retire",
}
_INTRODUCTION = (
    line("A ledger is a STATUS table in CLAUDE.md or AGENTS.md: one dated verdict for each part of the work."),
    line(),
    line(("| Payments | 2026-03-14 | Cards only; wallets are not started |", QUIET)),
)
_REMEDIES = {
    Doubt.MISSING: "c records what is true now",
    Doubt.UNCOMMITTED: "commit it",
    Doubt.UNDATED: "v confirms it today",
    Doubt.PATH: "c records the decision",
}


def _standing(row: LedgerRow, checked: bool) -> tuple[str, str]:
    if row.artifacts and not checked:
        return "checking…", QUIET
    if row.faults:
        return next(standing for doubt, standing in _STANDINGS.items() if any(f.doubt is doubt for f in row.faults))
    return ("trusted", GOOD) if row.trusted else ("replaced", QUIET)


def draw_row(row: LedgerRow, width: int, subject_width: int, checked: bool) -> Text:
    word, colour = _standing(row, checked)
    tone = "" if row.trusted or row.faults else QUIET
    subject = min(subject_width, width // 3)
    return line(
        (fit(word, 12), colour),
        (fit(row.subject, subject) + "  ", tone),
        (fit(str(row.date or "—"), 12), QUIET),
        (fit(row.verdict.replace("`", "").replace("**", ""), width - subject - 26), tone),
    )


def why_lines(snapshot: Snapshot, row: LedgerRow) -> Iterator[Line]:
    yield line((row.verdict, "italic"))
    for fault in row.faults:
        mark = line((" ✗ ", _STANDINGS[fault.doubt][1]))
        yield Hanging(mark, line(fault.reason, (f"; {_REMEDIES[fault.doubt]}", QUIET)))
    for name, fact in row.artifacts:
        if fact.presence in (Presence.COMMITTED, Presence.PRESENT):
            state = "is committed" if fact.presence is Presence.COMMITTED else "exists"
            yield Hanging(line((" ✓ ", GOOD)), line(f"{name} {state}"))
        elif snapshot.complete and not fact.path:
            yield Hanging(line((" ? ", QUIET)), line(f"{name} is outside the project, and was not checked"))
    if row.trusted and not row.artifacts:
        yield Hanging(line((" ✓ ", GOOD)), line("a dated decision, which rests on no file"))
    elif not row.trusted and not row.faults:
        yield Hanging(line((" · ", QUIET)), line(row.reasons[0]))
    yield from (line((limit, QUIET)) for limit in left_unchecked(snapshot))


def baseline_lines(baseline: Document) -> Iterator[Line]:
    for text in baseline.body.split("\n"):
        if text.startswith("- "):
            yield Hanging(line(" - "), line(text[2:]))
        elif text.startswith("**"):
            label, _, rest = text[2:].partition("**")
            yield line((label, "bold"), rest)
        elif text.strip() and not text.startswith("<!--"):
            yield line(text)


class LedgerPane(View):
    DEFAULT_CSS = """
    LedgerPane #rows { height: 2fr; }
    LedgerPane #below { height: 3fr; }
    LedgerPane #why { height: 4; }
    LedgerPane #baseline { height: 1fr; }
    .wide LedgerPane #why { height: 1fr; width: 2fr; }
    .wide LedgerPane #baseline { width: 3fr; }
    .narrow LedgerPane #baseline { display: none; }
    .narrow LedgerPane #why { height: 1fr; }
    """

    HINTS = (("tab", "next box"), ("undo", "undo"))

    def __init__(self) -> None:
        super().__init__()
        self.rows: RowList[LedgerRow] = RowList(
            self._draw,
            title="Status",
            key=lambda row: (row.path, row.line),
            moved=self._moved,
            id="rows",
            classes="open",
        )
        self.why = Reader("Why", id="why", classes="open")
        self.baseline = Reader("Recovery baseline", id="baseline", classes="open")
        self.choices = Choices(rows=1)
        self._subject_width = 0
        self._offer: str | None = None

    def compose(self) -> ComposeResult:
        yield self.rows
        with Container(id="below", classes="split"):
            yield from (self.why, self.baseline)
        yield self.choices

    def boxes(self) -> Sequence[Box]:
        return (self.rows, self.why, self.baseline)

    def menu(self) -> Hints:
        offer = [("recover", f"{self._offer} the baseline")] if self._offer else []
        if self.rows.current is None:
            return (("add", "start a ledger"), *offer)
        return (("verify", "still true"), ("add", "new verdict"), ("edit", "edit"), *offer)

    def _draw(self, row: LedgerRow, width: int) -> Text:
        return draw_row(row, width, self._subject_width, self.shell.report.snapshot.complete)

    def refill(self) -> None:
        snapshot = self.shell.report.snapshot
        rows, doubted = ledger_rows(snapshot), distrusted(snapshot)
        self._subject_width = max((cell_len(row.subject) for row in rows), default=0)
        self.rows.empty = "This project has no status ledger."
        self.rows.fill(rows)
        self.rows.styles.max_height = max(2, len(rows)) + 1
        files = ", ".join(dict.fromkeys(snapshot.project.short(row.path) for row in rows))
        verdict = f"{len(doubted)} to distrust" if doubted else "none at fault"
        summary = f"{counted(len(rows), 'row')}, {verdict if snapshot.complete else 'checking…'}"
        self.rows.set_title(f"Status in {files}: {summary}" if rows else "Status")
        self._moved()
        self._show_baseline(snapshot)
        self.choices.show("What should happen?", [Option(self.key_for(act), words) for act, words in self.menu()])

    def entered(self) -> None:
        selected = self.shell.selected, self.shell.selected_line
        self.rows.go_to(lambda row: (row.path, row.line) == selected)
        self._moved()

    def _moved(self) -> None:
        snapshot, row = self.shell.report.snapshot, self.rows.current
        if row is None:
            self.why.show([line(("Each row is checked against the files and git.", QUIET))], title="Why")
            return
        self.shell.select(row.path, row.line)
        self.why.show(why_lines(snapshot, row), title=f"{row.subject} · {snapshot.project.short(row.path)}:{row.line}")

    def _show_baseline(self, snapshot: Snapshot) -> None:
        self._offer, title = None, "Recovery baseline"
        try:
            standing, baseline = baseline_standing(snapshot) if snapshot.complete else (None, None)
        except Refusal as refusal:
            self.baseline.show([line((str(refusal), BAD))], title=title)
            return
        if standing and baseline:
            self._offer = _OFFERS[standing]
            self.baseline.show(baseline_lines(baseline), title=f"READ FIRST baseline: {standing}", keep_place=True)
        elif self.rows.items:
            words = "None is needed while every row holds." if standing else "Asking git…"
            self.baseline.show([line((words, QUIET))], title=title)
        else:
            self.baseline.show(_INTRODUCTION, title="What a ledger is")

    def _checked(self) -> Snapshot:
        if not self.shell.snapshot.complete:
            raise Refusal("Still checking the rows against git")
        return self.shell.snapshot

    def _row(self) -> LedgerRow:
        return self.rows.required("There is no ledger yet. c starts one.")

    async def do_recover(self) -> None:
        snapshot = self._checked()
        proposed = proposal(snapshot)
        if proposed is None:
            await self.shell.review(retirement() if find_baseline(snapshot) else recovery(snapshot))
        elif (text := await self.shell.ask(EditText(proposed.file_name, proposed.text, proposed))) is not None:
            await self.shell.review(edited_recovery(snapshot, proposed, text))

    def do_apply(self) -> None:
        raise Refusal("No change is showing. Each choice at the bottom shows its change first.")

    async def do_add(self) -> None:
        row = self.rows.current
        choices = [(f"A new verdict on {row.subject}", row.subject), ("A row for something else", "")] if row else []
        subject = await self.shell.choose("Add to the ledger, dated today", choices) if choices else ""
        if subject == "":
            subject = await self.shell.ask_text("Which part of the work?", placeholder="a phase or subsystem")
        if not subject:
            return
        verdict = await self.shell.ask_text(f"Verdict on {subject}", placeholder="what was decided, not which file")
        if verdict:
            await self.shell.review(adding_verdict(subject, verdict))

    async def do_verify(self) -> None:
        self._checked()
        row = self._row()
        if not row.trusted and not row.faults:
            raise Refusal(f"This row was {row.reasons[0]}. c records a new one.")
        await self.shell.review(confirming(row))

    async def do_open(self) -> None:
        saved = find_baseline(self.shell.snapshot)
        if saved and self.box is self.baseline:
            await self.shell.edit(saved.path, saved.body_line)
        else:
            await self.shell.edit(self._row().path, self._row().line)

    do_edit = do_open

    def do_delete(self) -> None:
        raise Refusal("Rows are not deleted here. c records a newer verdict, and e opens the file.")
