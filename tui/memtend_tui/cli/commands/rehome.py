"""Move a stranded store into a project's own, overwriting nothing."""

from argparse import ArgumentParser, Namespace

from memtend_engine.errors import Refusal
from memtend_engine.machine import rehoming
from memtend_tui.cli.options import open_at, open_workspace
from memtend_tui.cli.writing import add_write_options, write


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("store", metavar="STORE", help="the stranded memory folder; `memtend stores` lists them")
    parser.add_argument("project", metavar="PROJECT", help="the project's folder as it is now")
    add_write_options(parser)


def run(arguments: Namespace) -> int:
    project = open_at(arguments.project, arguments.folder).project
    if project.focus:
        raise Refusal(f"{arguments.project} is a store or a file; PROJECT is the project's own folder")
    workspace, intent = rehoming(open_workspace(arguments).absolute(arguments.store), project)
    return write(workspace, arguments, lambda _: intent, evidence=True)
