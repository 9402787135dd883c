"""Apply again what was last undone."""

from argparse import ArgumentParser, Namespace

from memtend_tui.cli.options import open_workspace
from memtend_tui.cli.writing import say_plan, say_result


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="print the diff and write nothing")


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)
    plan, operation = workspace.history.redo(dry_run=arguments.dry_run)
    say_plan(workspace, plan)
    say_result(workspace, plan, operation, arguments.dry_run)
    return 0
