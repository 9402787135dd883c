"""The words and lines of the Ledger view."""

from collections.abc import Iterator

from rich.text import Text

from memtend_engine.features.ledger import Doubt, LedgerRow
from memtend_engine.model import Document, Presence, Repository, Snapshot
from memtend_tui.widgets.reader import Hanging, Line
from memtend_tui.widgets.text import BAD, CAUTION, GOOD, QUIET, fit, line

_STANDINGS = {
    Doubt.MISSING: ("missing", f"bold {BAD}"),
    Doubt.UNCOMMITTED: ("not in git", CAUTION),
    Doubt.UNDATED: ("undated", CAUTION),
    Doubt.PATH: ("path only", CAUTION),
}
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
    yield from (line((limit, QUIET)) for limit in (snapshot.evidence(Repository) or Repository()).limits)


def empty_lines() -> list[Line]:
    return [
        line("A ledger is a STATUS table in CLAUDE.md or AGENTS.md: one dated verdict for each part of the work."),
        line(),
        line(("| Payments | 2026-03-14 | Cards only; wallets are not started |", QUIET)),
        line(),
        line("c starts one."),
    ]


def baseline_lines(baseline: Document) -> Iterator[Line]:
    for text in baseline.body.split("\n"):
        if text.startswith("- "):
            yield Hanging(line(" - "), line(text[2:]))
        elif text.startswith("**"):
            label, _, rest = text[2:].partition("**")
            yield line((label, "bold"), rest)
        elif text.strip() and not text.startswith("<!--"):
            yield line(text)
