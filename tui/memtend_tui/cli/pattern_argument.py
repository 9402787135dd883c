"""The FILE:LINE argument of the commands that act on a pattern."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from memtend_engine.features.patterns.holdings import Holding, holding_at
from memtend_engine.model.edits import Intent
from memtend_tui.cli.options import find_line, open_workspace
from memtend_tui.cli.writing import add_write_options, write


def add_pattern_argument(parser: ArgumentParser) -> None:
    parser.add_argument("place", metavar="FILE:LINE", help="a bullet of an agent's MEMORY.md, or a subagent's memory")
    add_write_options(parser)


def write_pattern(arguments: Namespace, choose: Callable[[Holding], Intent], *, evidence: bool = False) -> int:
    """The line is read once. If an agent then shifts the lines, the plan follows the pattern's words."""
    workspace = open_workspace(arguments)
    snapshot = workspace.scan(evidence=False)
    intent = choose(holding_at(snapshot, *find_line(workspace, snapshot, arguments.place)))
    return write(workspace, arguments, lambda _: intent, evidence=evidence)
