"""The status ledger, and recovery from it."""

from argparse import ArgumentParser

from memtend_engine.features.ledger import (
    adding_verdict,
    distrusted,
    find_baseline,
    ledger_rows,
    left_unchecked,
    recovery,
    retirement,
)
from memtend_engine.model import Snapshot
from memtend_engine.text import counted
from memtend_tui.cli.options import Arguments, add_format
from memtend_tui.cli.output import say, say_json, shown_path
from memtend_tui.cli.writing import add_write_options, write


def add_ledger_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--add", nargs=2, metavar=("SUBJECT", "VERDICT"), help="add a row dated today")
    add_format(parser)
    add_write_options(parser)


def run_ledger(arguments: Arguments) -> None:
    """Check the status table against the repository, or add a dated verdict to it."""
    if arguments.add:
        write(arguments, lambda _: adding_verdict(*arguments.add))
        return
    snapshot = arguments.workspace.scan()
    limits = left_unchecked(snapshot)
    if arguments.format == "text":
        _say_rows(snapshot)
        for limit in limits:
            say((limit, "dim"))
        return
    rows = [
        {
            "path": shown_path(row.path),
            "line": row.line,
            "subject": row.subject,
            "date": row.date.isoformat() if row.date else None,
            "verdict": row.verdict,
            "trusted": row.trusted,
            "reasons": row.reasons,
        }
        for row in ledger_rows(snapshot)
    ]
    baseline = find_baseline(snapshot)
    say_json(rows=rows, baseline=shown_path(baseline.path) if baseline else None, limits=limits)


def _say_rows(snapshot: Snapshot) -> None:
    rows, doubted, baseline = ledger_rows(snapshot), distrusted(snapshot), find_baseline(snapshot)
    if not rows:
        say("No STATUS table in CLAUDE.md or AGENTS.md. `memtend ledger --add SUBJECT VERDICT` starts one.")
    for row in rows:
        mark = ("trusted ", "green") if row.trusted else ("DISTRUST", "red") if row.faults else ("replaced", "dim")
        say(mark, f"  {row.date or 'no date'!s:10}  ", (row.subject, "bold"), f": {row.verdict}")
        for fault in row.faults:
            say((f"{'':22}{shown_path(row.path)}:{row.line}: ", "dim"), fault.reason)
    if doubted:
        verb = "refreshes" if baseline else "writes"
        say(f"{counted(len(doubted), 'row')} to distrust. `memtend recover` {verb} the READ FIRST memory.")
    elif baseline:
        say(f"The ledger holds again. `memtend recover --retire` retires {baseline.file_name}.")


def add_recover_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--retire", action="store_true", help="remove it, once the ledger is true again")
    add_write_options(parser)


def run_recover(arguments: Arguments) -> None:
    """Write or refresh the READ FIRST memory, which says what status rows to distrust."""
    choose = (lambda _: retirement()) if arguments.retire else recovery
    write(arguments, choose, evidence=True)
