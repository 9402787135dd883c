"""Say where a fact belongs, and file it there."""

import sys
from argparse import ArgumentParser, Namespace

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.destinations import usual_type
from memtend_engine.features.routing.file_fact import checked, filing_intent
from memtend_engine.features.routing.filing import NOT_WRITTEN, Case, Filing
from memtend_engine.features.routing.impact import impact
from memtend_engine.features.routing.suggestion import Suggestion
from memtend_engine.features.routing.withdraw import fact_at
from memtend_engine.features.routing.wizard import read_fact
from memtend_engine.matching.already_written import Match
from memtend_engine.model.document import TYPES
from memtend_engine.model.edits import Intent
from memtend_engine.model.plan import Plan
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.text.index import Priority
from memtend_engine.text.words import shorten
from memtend_engine.workspace import Workspace
from memtend_tui.cli.options import add_format, find_line, open_workspace
from memtend_tui.cli.output import say, say_json, say_table, shown_path
from memtend_tui.cli.writing import add_write_options, write

_STARS = {priority.name.lower().replace("_", "-"): priority for priority in Priority}


def configure(parser: ArgumentParser) -> None:
    fact = parser.add_mutually_exclusive_group(required=True)
    fact.add_argument("text", nargs="?", metavar="TEXT", help="the fact; - reads it from standard input")
    fact.add_argument("--move", metavar="FILE[:LINE]", help="a memory or a line to take from where it is")
    parser.add_argument("--case", choices=[case.value for case in Case], metavar="CASE", help=", ".join(Case))
    parser.add_argument("--apply", action="store_true", help="file it")
    parser.add_argument("--new", action="store_true", help="even if it is already written down")
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--type", choices=TYPES, help="as a typed memory")
    place.add_argument("--into", metavar="FILE", help="add it to this file")
    place.add_argument("--in", dest="directory", metavar="FOLDER", help="put the new page in this folder")
    place.add_argument("--start-wiki", action="store_true", help="start wiki/ if there is none")
    parser.add_argument("--star", choices=_STARS, help="a memory's priority in the index")
    parser.add_argument("--also", action="store_true", help="add the case's optional projection or reference")
    for name, about in (
        ("title", "names the new file"),
        ("why", "the reason for it"),
        ("how", "how to apply it"),
        ("schedule", "in words or as cron"),
        ("source", "for the Timeline line"),
    ):
        parser.add_argument(f"--{name}", default="", help=about)
    add_format(parser)
    add_write_options(parser)


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)
    if arguments.text == "-":
        arguments.text = sys.stdin.read()
    snapshot = workspace.scan()
    filing, suggestion, similar = _read(workspace, snapshot, arguments)
    writes = filing.case.is_written or bool(filing.type or filing.into)
    if not (writes and (arguments.apply or arguments.dry_run)):
        _explain(snapshot, arguments, filing if writes else None, suggestion, similar)
        return 0

    def choose(latest: Snapshot) -> Intent:
        filing, _, similar = _read(workspace, latest, arguments)
        same = next((match for match in similar if match.is_same), None)
        if same and not arguments.new and not filing.into:
            raise Refusal(
                f"It is already written in {shown_path(same.path)}:{same.line}: {shorten(same.text, 120)}\n"
                "Update that with --into, or pass --new to write it again."
            )
        return filing_intent(filing)

    if arguments.format == "json":
        plan = choose(snapshot).plan(snapshot) if arguments.dry_run else workspace.perform(choose).plan
        _say_json(suggestion, plan, similar)
        return 0
    if not suggestion.sure and not (filing.type or filing.into):
        say((f"Unsure, so this is a guess: {filing.case}. --case chooses.", "yellow"))
    return write(workspace, arguments, choose, evidence=True)


def _read(workspace: Workspace, snapshot: Snapshot, arguments: Namespace) -> tuple[Filing, Suggestion, list[Match]]:
    if arguments.move:
        document, line = find_line(workspace, snapshot, arguments.move)
        filing = fact_at(snapshot, document.path, line)
    else:
        filing = Filing(checked(arguments.text), Case.WORLD)
    suggestion, similar = read_fact(snapshot, filing)
    if arguments.case:
        suggestion = Suggestion(Case(arguments.case), True, "you chose it")
    filing = filing._replace(
        case=suggestion.case,
        type=arguments.type or (usual_type(suggestion.case) if arguments.star and not arguments.into else ""),
        priority=_STARS.get(arguments.star, filing.priority),
        into=snapshot.require(workspace.absolute(arguments.into)).path if arguments.into else "",
        folder=workspace.absolute(arguments.directory) if arguments.directory else "",
        title=arguments.title or filing.title,
        **{name: getattr(arguments, name) for name in ("also", "start_wiki", "why", "how", "schedule", "source")},
    )
    return filing, suggestion, similar


def _explain(
    snapshot: Snapshot, arguments: Namespace, filing: Filing | None, suggestion: Suggestion, similar: list[Match]
) -> None:
    plan, obstacle = Plan("", ()), "" if filing else NOT_WRITTEN[suggestion.case]
    try:
        plan = filing_intent(filing).plan(snapshot) if filing else plan
    except Refusal as refusal:
        obstacle = str(refusal)
    if arguments.format == "json":
        _say_json(suggestion, Plan("", (), (obstacle,)) if obstacle else plan, similar)
        return
    case = suggestion.case
    say((f"{case.layer}: {case}", "bold"), f" ({'sure' if suggestion.sure else 'unsure'}): {suggestion.reason}")
    if similar:
        say(("Already written down?", "yellow"))
        say_table([(f"  {m.score}%", f"{shown_path(m.path)}:{m.line}", shorten(m.text, 80)) for m in similar])
    if obstacle:
        say(obstacle)
        return
    effect = impact(snapshot, plan)
    say(("Would write:", "bold"))
    say_table([(shown_path(path), f"seen by {readers}") for path, readers in effect.readers.items()])
    for line in (effect.start_up, *plan.notes, "--dry-run shows the diff, and --apply files it."):
        say(line)


def _say_json(suggestion: Suggestion, plan: Plan, similar: list[Match]) -> None:
    say_json(
        layer=suggestion.case.layer,
        case=suggestion.case,
        sure=suggestion.sure,
        reason=suggestion.reason,
        targets=[shown_path(change.path) for change in plan.changes],
        similar=[{"path": shown_path(m.path), "line": m.line, "score": m.score, "same": m.is_same} for m in similar],
        notes=plan.notes,
    )
