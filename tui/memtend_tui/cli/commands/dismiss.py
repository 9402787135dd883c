"""Hide a finding until the text that it is about changes."""

from argparse import ArgumentParser, Namespace

from memtend_engine.audit.choices import dismissal
from memtend_engine.model.edits import Intent
from memtend_engine.model.snapshot import Snapshot
from memtend_tui.cli.options import count, open_workspace
from memtend_tui.cli.writing import add_write_options, write


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="as `memtend audit` prints it")
    parser.add_argument("--days", type=count, metavar="N", help="only snooze it, for N days")
    add_write_options(parser)


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)

    def choose(snapshot: Snapshot) -> Intent:
        report = workspace.audit(snapshot, strict=True)
        return dismissal(snapshot, [report.finding(key) for key in arguments.ids], arguments.days)

    return write(workspace, arguments, choose, evidence=True)
