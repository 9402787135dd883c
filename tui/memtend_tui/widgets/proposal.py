"""A proposal as lines: the orders that go and what is newly believed, and on a page of its own all that goes."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from memtend_engine.plans import visible_diffs
from memtend_engine.text import shorten
from memtend_engine.tidy import LAPSED, NO_EVIDENCE, Summary, what_goes
from memtend_engine.workspace import Preview
from memtend_tui.widgets.diff import diff_lines
from memtend_tui.widgets.reader import Hanging, Line
from memtend_tui.widgets.text import BAD, CAUTION, GOOD, QUIET, line, starless

_LONGEST_REASON = 220


def summary_lines(summary: Summary, reasons: Sequence[str], width: int, then: str) -> Iterator[Line]:
    """`then` says where to see what goes."""
    yield from (line(shorten(reason, _LONGEST_REASON)) for reason in reasons)
    if summary.is_move:
        yield line((f"It {summary.size}, word for word.", "bold"))
        return
    if summary.takes:
        yield line(("It takes away:", "bold"))
        yield from (Hanging(line((" - ", f"bold {BAD}")), line(starless(text))) for text in summary.takes)
    adds = [add for add in summary.adds if not add.is_cut]
    yield line(("Your agent will now believe:" if adds else "It adds no sentence.", "bold"))
    for add in adds:
        sign = line((" ! ", f"bold {CAUTION}") if add.is_pressing else (" + ", GOOD))
        text, evidence = line(starless(add.in_words)), list(add.evidence)
        if evidence and (gap := width - 4 - cell_len(text.plain + evidence[0])) > 1:
            text = line(text, " " * gap, _evidence(evidence.pop(0)))
        yield Hanging(sign, text)
        yield from (Hanging(line("     "), _evidence(each), wrap=False) for each in evidence)
    yield from (Hanging(line(" "), line(starless(note))) for note in summary.notes)
    others = summary.other_evidence
    if adds and len(held := [each for each in others if not each.startswith(LAPSED)]) > 1:
        others = [*(each for each in others if each not in held), f"{len(held)} other pieces of evidence hold."]
    elif adds and not others and not any(add.evidence for add in summary.adds):
        others = [NO_EVIDENCE]
    yield from (Hanging(line(" "), _evidence(each), wrap=False) for each in others)
    yield Hanging(line(" "), line(f"{then} {summary.kept}".strip()), wrap=False, essential=False)


def _evidence(said: str) -> Text:
    return line((said, BAD if said.startswith(LAPSED) else QUIET))


def full_lines(preview: Preview, summary: Summary, notes: Sequence[str]) -> list[Line]:
    """Nothing here is cut."""
    snapshot, plan, _ = preview
    gone = [Hanging(line((" - ", BAD)), line(starless(loss.in_words))) for loss in what_goes(snapshot, plan)]
    diff = diff_lines(visible_diffs(plan, snapshot.project), snapshot.project, wrapped="+- ")
    heading = line(("Your agent will no longer read:" if gone else "No text goes.", "bold"))
    return [*(line(note) for note in (*notes, summary.kept) if note), heading, *gone, line(), *diff]
