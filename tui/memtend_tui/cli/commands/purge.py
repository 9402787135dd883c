"""Forget the operations whose history holds a secret. They can no longer be undone."""

from argparse import ArgumentParser, Namespace

from memtend_engine.text.words import counted
from memtend_tui.cli.options import open_workspace
from memtend_tui.cli.output import say


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="forget this project's whole history")


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)
    # The copy kept for reviews must take in the redaction before the history forgets it.
    workspace.review.absorb_history()
    forgotten = workspace.history.purge(everything=arguments.all)
    for operation in forgotten:
        say(f"#{operation.id}  {operation.title}")
    say(f"Forgot {counted(len(forgotten), 'operation')}.")
    return 0
