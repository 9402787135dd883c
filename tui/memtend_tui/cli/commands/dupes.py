"""List pairs that disagree or say the same thing, best first."""

from argparse import ArgumentParser, Namespace

from memtend_engine.features.overlaps.listing import Overlap
from memtend_engine.matching.alike_files import Likeness
from memtend_engine.model.finding import Place
from memtend_tui.cli.options import add_format, count, open_workspace
from memtend_tui.cli.output import say, say_json, shown_path

_COLOURS = {"conflict": "red", "duplicate": "yellow", "related": "dim"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--top", type=count, default=20, metavar="N", help="how many pairs (default 20)")
    add_format(parser)


def run(arguments: Namespace) -> int:
    found = open_workspace(arguments).duplicates()
    top = found[: arguments.top]
    if arguments.format == "json":
        say_json(pairs=[_as_json(pair) for pair in top], total=len(found))
        return 0
    for pair in top:
        say(f"{pair.score:3.0f}  ", (f"{pair.verdict:9}", _COLOURS[pair.verdict]), "  ", _where(pair, pair.a))
        say(" " * 16, _where(pair, pair.b))
        say(" " * 16, ("; ".join(pair.reasons), "dim"))
    if len(found) > len(top):
        say(f"And {len(found) - len(top):,} fainter; --top shows more.")
    elif not found:
        say("No two memories are alike, and none disagree.")
    return 0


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
