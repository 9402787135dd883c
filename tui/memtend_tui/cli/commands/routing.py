"""Filing a fact."""

import sys
from argparse import ArgumentParser

from memtend_engine import Refusal
from memtend_engine.features.routing import Case, Routing, fact_at, impact
from memtend_engine.model import TYPES, Snapshot
from memtend_engine.plans import Intent, Plan
from memtend_engine.text import Priority, shorten
from memtend_tui.cli.options import Arguments, add_format
from memtend_tui.cli.output import say, say_json, say_table, shown_path
from memtend_tui.cli.writing import add_write_options, carried_out, write

_STARS = {priority.name.lower().replace("_", "-"): priority for priority in Priority}


def add_route_arguments(parser: ArgumentParser) -> None:
    fact = parser.add_mutually_exclusive_group(required=True)
    fact.add_argument("text", nargs="?", metavar="TEXT", help="the fact; - reads it from standard input")
    fact.add_argument(
        "--move", metavar="FILE[:LINE]", help="a memory, a line or a heading's section to take from where it is"
    )
    parser.add_argument("--case", choices=[case.value for case in Case], metavar="CASE", help=", ".join(Case))
    parser.add_argument("--paths", nargs="+", default=(), metavar="GLOB", help="the files that a scoped rule is for")
    parser.add_argument("--apply", action="store_true", help="file it")
    parser.add_argument("--new", action="store_true", help="even if it is already written down")
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--type", choices=TYPES, help="as a typed memory")
    place.add_argument("--into", metavar="FILE", help="add it to this file")
    place.add_argument("--in", dest="directory", metavar="FOLDER", help="put the new page in this folder")
    place.add_argument("--start-wiki", action="store_true", help="start wiki/ if there is none")
    place.add_argument("--everywhere", action="store_true", help="in your own instructions, for each of your harnesses")
    parser.add_argument("--star", choices=_STARS, help="a memory's priority in the index")
    parser.add_argument("--also", action="store_true", help="add the case's optional projection or reference")
    for name, about in (
        ("title", "names the new file"),
        ("when", "when to read a doc or follow a workflow, as its pointer will say"),
        ("why", "the reason for it"),
        ("how", "how to apply it"),
        ("schedule", "in words or as cron"),
        ("source", "for the Timeline line"),
    ):
        parser.add_argument(f"--{name}", default="", help=about)
    add_format(parser)
    add_write_options(parser)


def run_route(arguments: Arguments) -> None:
    """Say where a fact belongs, and file it there."""
    if arguments.text == "-":
        try:
            arguments.text = sys.stdin.read()
        except UnicodeDecodeError as error:
            raise Refusal(f"The fact is not text in {error.encoding}") from None
    snapshot = arguments.workspace.scan()
    routing = _routing(snapshot, arguments)
    if not (routing.filing.is_written and (arguments.apply or arguments.dry_run)):
        _explain(snapshot, arguments, routing)
        return

    def choose(latest: Snapshot) -> Intent:
        now = _routing(latest, arguments)
        if (same := now.repeats) and not arguments.new:
            raise Refusal(
                f"It is already written in {shown_path(same.path)}:{same.line}: {shorten(same.text, 120)}\n"
                "Update that with --into, or pass --new to write it again."
            )
        return now.intent

    if arguments.format == "json":
        _say_json(routing, carried_out(arguments, choose, evidence=True).plan)
        return
    if not routing.suggestion.sure and not (routing.filing.type or routing.filing.into):
        say((f"Unsure, so this is a guess: {routing.filing.case}. --case chooses.", "yellow"))
    write(arguments, choose, evidence=True)


def _routing(snapshot: Snapshot, arguments: Arguments) -> Routing:
    workspace, fact = arguments.workspace, arguments.text
    if arguments.move:
        document, line = arguments.document_and_line(snapshot, arguments.move)
        fact = fact_at(snapshot, document.path, line)
    passed_on = ("case", "type", "title", "when", "also", "start_wiki", "why", "how", "schedule", "source")
    return workspace.route(
        fact,
        snapshot,
        paths=tuple(arguments.paths),
        everywhere=arguments.everywhere,
        priority=_STARS.get(arguments.star),
        into=arguments.into and snapshot.require(workspace.absolute(arguments.into)).path,
        folder=arguments.directory and workspace.absolute(arguments.directory),
        **{name: getattr(arguments, name) for name in passed_on},
    )


def _explain(snapshot: Snapshot, arguments: Arguments, routing: Routing) -> None:
    _, suggestion, similar = routing
    plan = routing.foreseen(snapshot)
    if arguments.format == "json":
        _say_json(routing, plan)
        return
    case = suggestion.case
    say((f"{case.layer}: {case}", "bold"), f" ({'sure' if suggestion.sure else 'unsure'}): {suggestion.reason}")
    if similar:
        say(("Already written down?", "yellow"))
        say_table([(f"  {m.score}%", f"{shown_path(m.path)}:{m.line}", shorten(m.text, 80)) for m in similar])
    if not plan.changes:
        say(" ".join(plan.notes) or "Nothing to change.")
        return
    effect = impact(snapshot, plan)
    say(("Would write:", "bold"))
    say_table([(shown_path(path), f"seen by {readers}") for path, readers in effect.readers.items()])
    for line in (effect.start_up, *plan.notes, "--dry-run shows the diff, and --apply files it."):
        say(line)


def _say_json(routing: Routing, plan: Plan) -> None:
    _, suggestion, similar = routing
    say_json(
        layer=suggestion.case.layer,
        case=suggestion.case,
        everywhere=routing.filing.everywhere,
        sure=suggestion.sure,
        reason=suggestion.reason,
        targets=[shown_path(change.path) for change in plan.changes],
        similar=[{"path": shown_path(m.path), "line": m.line, "score": m.score, "same": m.is_same} for m in similar],
        notes=plan.notes,
    )
