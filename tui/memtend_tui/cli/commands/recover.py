"""Write or refresh the READ FIRST memory, which says what status rows to distrust."""

from argparse import ArgumentParser, Namespace

from memtend_engine.features.staleness.recover import recovery, retirement
from memtend_tui.cli.options import open_workspace
from memtend_tui.cli.writing import add_write_options, write


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--retire", action="store_true", help="remove it, once the ledger is true again")
    add_write_options(parser)


def run(arguments: Namespace) -> int:
    choose = (lambda _: retirement()) if arguments.retire else recovery
    return write(open_workspace(arguments), arguments, choose, evidence=True)
