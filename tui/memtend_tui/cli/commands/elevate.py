"""Put a pattern into a project-owned section of CLAUDE.md, or into a rule."""

from argparse import ArgumentParser, Namespace

from memtend_engine.features.patterns.elevate import Destination, elevating
from memtend_tui.cli.pattern_argument import add_pattern_argument, write_pattern


def configure(parser: ArgumentParser) -> None:
    add_pattern_argument(parser)
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--section", metavar="TITLE", help="a heading of CLAUDE.md; accents and case do not count")
    where.add_argument("--rule", metavar="NAME", help="the file .claude/rules/NAME.md, created if need be")
    parser.add_argument("--retire", action="store_true", help="also archive the agents' own copies")


def run(arguments: Namespace) -> int:
    to = Destination(arguments.section) if arguments.rule is None else Destination(arguments.rule, is_rule=True)
    return write_pattern(arguments, lambda e: elevating(e.document.path, e.pattern.text, to, retire=arguments.retire))
