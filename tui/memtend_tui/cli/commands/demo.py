"""Open a scratch copy of an example workspace."""

import os
import tempfile
from argparse import ArgumentParser, Namespace

from memtend_tui.cli.launch import launch
from memtend_tui.cli.output import say
from memtend_tui.demo.write import scratch_environment, write_demo


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--write", metavar="DIR", help="only write it, into a new or empty folder")


def run(arguments: Namespace) -> int:
    if arguments.write:
        write_demo(os.path.abspath(os.path.join(arguments.folder or ".", arguments.write)))
        say(f"Wrote the example workspace. Try: memtend {arguments.write}")
        return 0
    with tempfile.TemporaryDirectory(prefix="memtend-demo-") as scratch:
        home = os.path.realpath(scratch)
        root = os.path.join(home, "code", "ferryline")
        write_demo(root, home)
        environment = scratch_environment(home)
        os.environ.clear()
        os.environ.update(environment)
        os.chdir(root)
        return launch(None, None)
