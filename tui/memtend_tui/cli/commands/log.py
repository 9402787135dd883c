"""Show this project's history of operations, latest first."""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from memtend_engine.errors import Refusal
from memtend_engine.model.plan import Operation
from memtend_engine.text.words import counted
from memtend_tui.cli.options import add_format, count, open_workspace
from memtend_tui.cli.output import say, say_json, say_table, shown_path
from memtend_tui.cli.writing import say_plan


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", type=count, metavar="ID", help="only this operation, with its diff")
    add_format(parser)


def _when(operation: Operation) -> datetime:
    return datetime.fromtimestamp(int(operation.time)).astimezone()


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)
    history = workspace.history
    operations = [o for o in reversed(history.operations()) if arguments.id in (None, o.id)]
    if arguments.id and not operations:
        raise Refusal(f"There is no operation #{arguments.id}")
    if arguments.format == "json":
        say_json(
            operations=[
                {**o._asdict(), "time": _when(o).isoformat(), "paths": [shown_path(path) for path in o.paths]}
                for o in operations
            ]
        )
        return 0
    if unfinished := history.cut_short():
        say(f"“{unfinished.title}” is unfinished. If it was cut short, `memtend undo` rolls it back.")
    say_table([(f"#{o.id}", f"{_when(o):%Y-%m-%d %H:%M}", counted(len(o.paths), "file"), o.title) for o in operations])
    if arguments.id:
        say_plan(workspace, history.plan_of(operations[0]))
    elif not operations:
        say("No operations yet.")
    return 0
