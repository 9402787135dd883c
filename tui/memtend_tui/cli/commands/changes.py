"""List what others changed since the last review."""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from memtend_engine.model.plan import Change, Plan
from memtend_engine.text.words import counted
from memtend_tui.cli.options import add_format, open_workspace
from memtend_tui.cli.output import say, say_json, shown_path
from memtend_tui.cli.writing import say_plan

_COLOURS = {"added": "green", "edited": "yellow", "deleted": "red"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--reviewed", action="store_true", help="take every file and finding as seen")
    parser.add_argument("--diff", action="store_true", help="print each change in full")
    add_format(parser)


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)
    review, snapshot = workspace.review, workspace.scan(evidence=arguments.reviewed)
    if arguments.reviewed:
        review.mark(snapshot)
    changes, last = review.changes(snapshot), review.last
    when = datetime.fromtimestamp(last.time).astimezone() if last else None
    if arguments.format == "json":
        listed = [{"path": shown_path(change.path), "kind": change.kind} for change in changes]
        say_json(changes=listed, reviewed=when and when.isoformat(timespec="seconds"))
    elif arguments.reviewed:
        say(f"Marked {counted(sum(len(snapshot.members(s)) for s in snapshot.stores), 'file')} as reviewed.")
    elif when is None:
        say("Not reviewed yet. `memtend changes --reviewed` starts from now.")
    else:
        if arguments.diff:
            say_plan(workspace, Plan("", tuple(Change(*change) for change in changes)))
        for change in changes:
            say((f"{change.kind:9}", _COLOURS[change.kind]), shown_path(change.path))
        say(f"{counted(len(changes), 'file') if changes else 'Nothing'} changed since {when:%Y-%m-%d %H:%M}.")
        if changes:
            say("`memtend restore FILE` takes one back; `memtend changes --reviewed` keeps them all.")
    return 0
