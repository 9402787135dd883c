"""Mark a memory as replaced by another, take its stars and sink it in the index."""

from argparse import ArgumentParser, Namespace

from memtend_engine.model.edits import Intent
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.store.supersede import superseding
from memtend_tui.cli.options import find_file, open_workspace
from memtend_tui.cli.writing import add_write_options, write


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="the memory that no longer holds")
    parser.add_argument("new", metavar="NEW", help="the one that does")
    add_write_options(parser)


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)

    def choose(snapshot: Snapshot) -> Intent:
        return superseding(*(find_file(workspace, snapshot, typed).path for typed in (arguments.old, arguments.new)))

    return write(workspace, arguments, choose)
