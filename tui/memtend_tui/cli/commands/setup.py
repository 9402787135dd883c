"""The demo, and shell completion."""

import os
import tempfile
from argparse import ArgumentParser, Namespace

from memtend_tui.cli.completion import SHELLS, commands
from memtend_tui.cli.output import say
from memtend_tui.cli.registry import launch
from memtend_tui.demo.write import scratch_environment, write_demo


def add_demo_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--write", metavar="DIR", help="only write it, into a new or empty folder")


def run_demo(arguments: Namespace) -> int:
    """Open a scratch copy of an example workspace."""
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


def add_completion_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=tuple(SHELLS))


def run_completion(arguments: Namespace) -> int:
    """Print a shell's completion script.

    In ~/.bashrc or ~/.zshrc: eval "$(memtend completion bash)", or zsh.
    In config.fish: memtend completion fish | source
    """
    print(SHELLS[arguments.shell](commands()))
    return 0
