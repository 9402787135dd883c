"""Where a session's tokens go, and making the index small."""

import os
from argparse import ArgumentParser

from memtend_engine import Refusal
from memtend_engine.features.index import Fitting
from memtend_engine.features.sweep import fullest_index, indexes_by_fullness
from memtend_engine.instructions import cost_of_descriptions, index_load, start_sections, start_tokens
from memtend_engine.model import Snapshot
from memtend_engine.plans import Intent
from memtend_engine.store import USUAL_TARGET
from memtend_tui.cli.options import Arguments, add_format
from memtend_tui.cli.output import say, say_json, say_table, shown_path
from memtend_tui.cli.writing import add_write_options, write

_MOST_SECTIONS = 15


def add_slim_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("index", nargs="?", metavar="INDEX", help="a MEMORY.md or its folder; by default the fullest")
    parser.add_argument("--to", type=int, metavar="PERCENT", help="bring the index within this share of its limit")
    add_write_options(parser)
    add_format(parser)


def run_slim(arguments: Arguments) -> None:
    """Show where a session's tokens go, or fit an index with nothing lost."""
    if arguments.to is None and arguments.index:
        raise Refusal(f"Say how small {arguments.index} should be, as in --to {USUAL_TARGET}")
    if arguments.to is None:
        _report(arguments, arguments.workspace.scan())
    elif arguments.format == "json":
        raise Refusal("--to prints a diff, and only the report is given as JSON")
    else:
        write(arguments, lambda snapshot: _fitting(arguments, snapshot), evidence=True)


def _fitting(arguments: Arguments, snapshot: Snapshot) -> Intent:
    index = fullest_index(snapshot) or next(iter(indexes_by_fullness(snapshot)), None)
    if arguments.index:
        path = os.path.realpath(arguments.workspace.absolute(arguments.index))
        named = (d for d in indexes_by_fullness(snapshot) if path in (d.real, os.path.realpath(d.folder)))
        if (index := next(named, None)) is None:
            raise Refusal(f"{arguments.index} is not a readable index of this project. `memtend slim` lists those")
    if index is None:
        raise Refusal("This project has no index to fit")
    return Fitting(index.path, arguments.to).intent


def _report(arguments: Arguments, snapshot: Snapshot) -> None:
    loads = {shown_path(index.path): index_load(index, snapshot.settings) for index in indexes_by_fullness(snapshot)}
    sections = start_sections(snapshot)
    if arguments.format == "json":
        say_json(
            tokens=start_tokens(snapshot),
            indexes=[{"path": path, "percent": round(load.share * 100, 1)} for path, load in loads.items()],
            sections=[
                {"path": shown_path(s.path), "line": s.line, "heading": s.heading, "tokens": s.tokens, "signs": s.signs}
                for s in sections
            ],
        )
        return
    say((f"A session starts with about {start_tokens(snapshot):,} tokens", "bold"))
    if descriptions := cost_of_descriptions(snapshot):
        say(descriptions)
    if loads:
        say(("\nIndexes", "bold"))
        say_table([("", path, f"{load.share:.0%}", str(load)) for path, load in loads.items()])
    if any(load.share * 100 > USUAL_TARGET for load in loads.values()):
        say(f"`memtend slim --to {USUAL_TARGET} INDEX` makes one smaller, and loses nothing.")
    if costliest := sorted(sections, key=lambda section: -section.tokens)[:_MOST_SECTIONS]:
        say(("\nThe costliest sections of the instructions, with their subsections", "bold"))
        say_table(
            [("", f"{s.tokens:,}", f"{shown_path(s.path)}:{s.line}", s.heading, ", ".join(s.signs)) for s in costliest]
        )
        say("`memtend route --move FILE:LINE` moves one out of the start.")
