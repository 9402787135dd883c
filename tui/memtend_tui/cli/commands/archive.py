"""Move a pattern to Archived, or bring it back."""

from argparse import ArgumentParser, Namespace

from memtend_engine.features.patterns.lifecycle import archiving_entries, restoring
from memtend_engine.store.agent_files import REASONS
from memtend_tui.cli.pattern_argument import add_pattern_argument, write_pattern


def configure(parser: ArgumentParser) -> None:
    add_pattern_argument(parser)
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--reason", default="", metavar="TEXT", help=f"{', '.join(REASONS)}, or your own words")
    way.add_argument("--restore", action="store_true", help="make an archived pattern active again")
    parser.add_argument("--category", default="", metavar="TITLE", help="the sub-heading to restore it under")


def run(arguments: Namespace) -> int:
    if arguments.restore:
        return write_pattern(arguments, lambda entry: restoring(entry, arguments.category))
    return write_pattern(arguments, lambda entry: archiving_entries([entry], arguments.reason))
