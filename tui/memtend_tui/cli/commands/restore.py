"""Put a file back as it was at the last review."""

from argparse import ArgumentParser, Namespace

from memtend_tui.cli.options import open_workspace
from memtend_tui.cli.writing import add_write_options, write


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="one that `memtend changes` lists; an added one is removed")
    add_write_options(parser)


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)
    review = workspace.review
    return write(workspace, arguments, lambda snapshot: review.restoring(review.find(snapshot, arguments.file)))
