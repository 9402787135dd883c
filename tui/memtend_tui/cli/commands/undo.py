"""Take back the latest operation, keeping what was written since."""

from argparse import ArgumentParser, Namespace

from memtend_tui.cli.options import count, open_workspace
from memtend_tui.cli.output import say
from memtend_tui.cli.writing import say_plan, say_result


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", type=count, metavar="ID", help="an earlier operation, from `memtend log`")
    parser.add_argument("--dry-run", action="store_true", help="print the diff and write nothing")


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)
    plan, operation = workspace.history.undo(arguments.id, dry_run=arguments.dry_run)
    say_plan(workspace, plan)
    if operation or plan.changes:
        say_result(workspace, plan, operation, arguments.dry_run)
    else:
        say(f"{'Dry run, nothing written' if arguments.dry_run else 'Done'}: {plan.title}.")
    return 0
