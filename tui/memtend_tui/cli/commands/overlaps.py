"""Duplicates and conflicts."""

from argparse import ArgumentParser

from memtend_engine.features.overlaps import Overlap, merging
from memtend_engine.findings import Place
from memtend_engine.matching import Likeness
from memtend_engine.model import Snapshot
from memtend_engine.plans import Intent
from memtend_engine.store import superseding
from memtend_tui.cli.options import Arguments, add_format, count
from memtend_tui.cli.output import say, say_json, shown_path
from memtend_tui.cli.writing import add_write_options, write

_COLOURS = {"conflict": "red", "duplicate": "yellow", "related": "dim"}


def add_dupes_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--top", type=count, default=20, metavar="N", help="how many pairs (default 20)")
    add_format(parser)


def run_dupes(arguments: Arguments) -> None:
    """List pairs that disagree or say the same thing, best first."""
    found = arguments.workspace.duplicates()
    top = found[: arguments.top]
    if arguments.format == "json":
        say_json(pairs=[_as_json(pair) for pair in top], total=len(found))
        return
    for pair in top:
        say((f"{pair.kind:12}", _COLOURS[pair.verdict]), "  ", _where(pair, pair.a))
        say(" " * 14, _where(pair, pair.b))
        say(" " * 14, ("; ".join(pair.reasons), "dim"))
    if len(found) > len(top):
        say(f"And {len(found) - len(top):,} fainter; --top shows more.")
    elif not found:
        say("No two memories are alike, and none disagree.")


def _where(pair: Overlap, place: Place) -> str:
    return shown_path(place.path) + ("" if isinstance(pair.source, Likeness) else f":{place.line}")


def _as_json(pair: Overlap) -> dict[str, object]:
    return {
        "a": shown_path(pair.a.path),
        "b": shown_path(pair.b.path),
        "a_line": pair.a.line,
        "b_line": pair.b.line,
        "score": pair.score,
        "verdict": pair.verdict,
        "reasons": pair.reasons,
    }


def add_merge_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("keep", metavar="KEEP", help="the memory that stays, and gains what only the others say")
    parser.add_argument("others", nargs="+", metavar="OTHER", help="the memories that go")
    parser.add_argument("--hook", default="", metavar="TEXT", help="a new summary for KEEP's line in the index")
    parser.add_argument("--description", default="", metavar="TEXT", help="a new description for KEEP's header")
    add_write_options(parser)


def run_merge(arguments: Arguments) -> None:
    """Fold memories into one; links and the index follow."""

    def choose(snapshot: Snapshot) -> Intent:
        paths = [arguments.document(snapshot, typed).path for typed in (arguments.keep, *arguments.others)]
        return merging(*paths, description=arguments.description, hook=arguments.hook)

    write(arguments, choose)


def add_supersede_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="the memory that no longer holds")
    parser.add_argument("new", metavar="NEW", help="the one that does")
    add_write_options(parser)


def run_supersede(arguments: Arguments) -> None:
    """Mark a memory as replaced by another, take its stars and sink it in the index."""

    def choose(snapshot: Snapshot) -> Intent:
        return superseding(*(arguments.document(snapshot, typed).path for typed in (arguments.old, arguments.new)))

    write(arguments, choose)
