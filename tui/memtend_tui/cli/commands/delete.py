"""Remove a memory and its index line."""

from argparse import ArgumentParser, Namespace

from memtend_engine.store.memory_edits import deletion
from memtend_tui.cli.options import find_file, open_workspace
from memtend_tui.cli.writing import add_write_options, write


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    add_write_options(parser)


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)
    return write(workspace, arguments, lambda snapshot: deletion(find_file(workspace, snapshot, arguments.file).path))
