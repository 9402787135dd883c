"""The history of operations: showing, undoing and forgetting them."""

from argparse import ArgumentParser
from datetime import datetime

from memtend_engine import Refusal
from memtend_engine.plans import Operation
from memtend_engine.text import counted
from memtend_tui.cli.options import Arguments, add_format, count
from memtend_tui.cli.output import say, say_json, say_table, shown_path
from memtend_tui.cli.writing import say_plan, say_result


def add_log_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", type=count, metavar="ID", help="only this operation, with its diff")
    add_format(parser)


def _when(operation: Operation) -> datetime:
    return datetime.fromtimestamp(int(operation.time)).astimezone()


def run_log(arguments: Arguments) -> None:
    """Show this project's history of operations, latest first."""
    workspace = arguments.workspace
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
        return
    if unfinished := history.cut_short():
        say(f"“{unfinished.title}” is unfinished. If it was cut short, `memtend undo` rolls it back.")
    say_table([(f"#{o.id}", f"{_when(o):%Y-%m-%d %H:%M}", counted(len(o.paths), "file"), o.title) for o in operations])
    if arguments.id:
        say_plan(workspace, history.plan_of(operations[0]))
    elif not operations:
        say("No operations yet.")


def add_undo_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", type=count, metavar="ID", help="an earlier operation, from `memtend log`")
    parser.add_argument("--dry-run", action="store_true", help="print the diff and write nothing")


def run_undo(arguments: Arguments) -> None:
    """Take back the latest operation, keeping what was written since."""
    workspace = arguments.workspace
    plan, operation = workspace.history.undo(arguments.id, dry_run=arguments.dry_run)
    say_plan(workspace, plan)
    if operation or plan.changes:
        say_result(arguments, plan, operation)
    else:
        say(f"{'Dry run, nothing written' if arguments.dry_run else 'Done'}: {plan.title}.")


def add_redo_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="print the diff and write nothing")


def run_redo(arguments: Arguments) -> None:
    """Apply again what was last undone."""
    workspace = arguments.workspace
    plan, operation = workspace.history.redo(dry_run=arguments.dry_run)
    say_plan(workspace, plan)
    say_result(arguments, plan, operation)


def add_purge_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="forget this project's whole history")
    parser.add_argument(
        "--dry-run", action="store_true", help="list what would be masked or forgotten, and change nothing"
    )


def run_purge(arguments: Arguments) -> None:
    """Take secrets out of all that memtend keeps. An operation that holds one can no longer be undone."""
    from memtend_engine.purge import purge

    forgotten, others = purge(arguments.workspace, everything=arguments.all, dry_run=arguments.dry_run)
    for line in (*others, *(f"#{operation.id}  {operation.title}" for operation in forgotten)):
        say(line)
    done = "Dry run, nothing written: would forget" if arguments.dry_run else "Forgot"
    say(f"{done} {counted(len(forgotten), 'operation')}.")
