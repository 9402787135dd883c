"""Record a pattern as a promotion candidate."""

from argparse import ArgumentParser, Namespace

from memtend_engine.features.patterns.promote import promoting
from memtend_tui.cli.pattern_argument import add_pattern_argument, write_pattern


def configure(parser: ArgumentParser) -> None:
    add_pattern_argument(parser)
    parser.add_argument("--move", action="store_true", help="also take it out of every agent's active patterns")
    parser.add_argument("--framework", action="store_true", help="mark it as affecting the framework")


def run(arguments: Namespace) -> int:
    return write_pattern(
        arguments,
        lambda e: promoting(e.document.path, e.pattern.text, move=arguments.move, framework=arguments.framework),
        evidence=True,
    )
