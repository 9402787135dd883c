"""Rename a memory: its file, its name, its index line and every link to it."""

from argparse import ArgumentParser, Namespace

from memtend_engine.features.links.rename import renaming
from memtend_tui.cli.options import find_file, open_workspace
from memtend_tui.cli.writing import add_write_options, write


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("new_name", metavar="NAME", help="the new name, with or without .md")
    add_write_options(parser)


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)
    return write(
        workspace,
        arguments,
        lambda snapshot: renaming(find_file(workspace, snapshot, arguments.file).path, arguments.new_name),
    )
