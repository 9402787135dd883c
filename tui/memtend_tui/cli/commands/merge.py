"""Fold one memory into another; links and the index follow."""

from argparse import ArgumentParser, Namespace

from memtend_engine.features.overlaps.merge import merging
from memtend_engine.model.edits import Intent
from memtend_engine.model.snapshot import Snapshot
from memtend_tui.cli.options import find_file, open_workspace
from memtend_tui.cli.writing import add_write_options, write


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("keep", metavar="KEEP", help="the memory that stays, and gains what only OTHER says")
    parser.add_argument("other", metavar="OTHER", help="the memory that goes")
    add_write_options(parser)


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)

    def choose(snapshot: Snapshot) -> Intent:
        keep, other = (find_file(workspace, snapshot, typed) for typed in (arguments.keep, arguments.other))
        return merging(keep.path, other.path)

    return write(workspace, arguments, choose)
