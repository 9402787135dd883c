"""What a harness loads."""

from argparse import ArgumentParser
from typing import Any

from memtend_engine.features.ledger import Reading, read_order
from memtend_engine.harnesses import DEFAULT_HARNESS, all_harnesses, harness_named
from memtend_engine.instructions import Load, loads
from memtend_engine.model import Loaded
from memtend_engine.text import estimate_tokens
from memtend_tui.cli.options import Arguments, add_format
from memtend_tui.cli.output import say, say_json, say_table, shown_path


def add_context_arguments(parser: ArgumentParser) -> None:
    names = ", ".join(harness.name for harness in all_harnesses())
    parser.add_argument("--harness", default=DEFAULT_HARNESS, metavar="NAME", help=names)
    shape = parser.add_mutually_exclusive_group()
    shape.add_argument("--brief", action="store_true", help="only the read order, for a start-up hook")
    shape.add_argument("--full", action="store_true", help="also the text of each file, as loaded")
    add_format(parser)


def run_context(arguments: Arguments) -> None:
    """Print what a fresh agent gets, and what it should read first."""
    harness = harness_named(arguments.harness)
    snapshot = arguments.workspace.scan()
    load = loads(snapshot)[harness.name][0]
    readings = read_order(snapshot, load)
    if arguments.format == "json":
        say_json(
            harness=harness.name,
            loaded=[_described(item, arguments.full) for item in load.sent],
            conditional=[_described(item, False) for item in load.later],
            read_order=[shown_path(reading.path) for reading in readings],
            distrusted=[
                {"path": shown_path(row.path), "line": row.line, "subject": row.subject, "reasons": row.reasons}
                for reading in readings
                for row in reading.distrusted
            ],
        )
        return
    if not arguments.brief:
        _say_load(load)
    _say_readings(readings)
    for item in load.sent if arguments.full else ():
        say((f"\n==> {shown_path(item.path)}", "bold"))
        say(item.text.rstrip("\n"))


def _described(item: Loaded, with_text: bool) -> dict[str, Any]:
    fields = {
        "path": shown_path(item.path),
        "lost": item.lost,
        "size": item.size,
        "limit": item.limit,
        "unit": item.unit,
    }
    extra = {"text": item.text} if with_text else {"when": item.when} if item.when else {}
    return {**fields, "tokens": estimate_tokens(item.text), "excerpt": item.is_excerpt, **extra}


def _say_load(load: Load) -> None:
    amount = f"about {load.tokens:,} tokens" if load.sent else "nothing"
    say((f"{load.harness.title} loads {amount} at the start", "bold"))
    for item in load.at_start:
        facts = ", ".join(filter(None, (item.amount, f"about {estimate_tokens(item.text):,} tokens", item.note)))
        say("  " * (item.depth + 1), shown_path(item.path), (f"  {facts}", "dim"), (f"  {item.loss}", "red"))
    for label, items in load.excerpts.items():
        say(f"  {label}", (f"  about {sum(estimate_tokens(item.text) for item in items):,} tokens", "dim"))
    for broken in load.broken:
        say((f"  @{broken.written.target} in {shown_path(broken.source.path)} does not load: {broken.why}", "red"))
    if load.later:
        say(("\nNot at the start", "bold"))
        say_table([("", shown_path(item.path), item.when or "") for item in load.later])
    say()


def _say_readings(readings: list[Reading]) -> None:
    if readings:
        say(("Read in this order", "bold"))
    for number, reading in enumerate(readings, 1):
        say(f"  {number}. {shown_path(reading.path)}", (f" ({reading.why})", "dim"))
        for row in reading.distrusted:
            say((f"     Distrust line {row.line}, {row.subject}: {'; '.join(row.reasons)}", "yellow"))
