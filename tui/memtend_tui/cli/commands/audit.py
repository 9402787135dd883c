"""Report what is wrong, worst first."""

from argparse import ArgumentParser, Namespace

from memtend_engine.audit.run import audit
from memtend_tui.cli.audit_formats import FORMATS
from memtend_tui.cli.options import add_format, add_path, add_select, open_workspace, selected_rules


def configure(parser: ArgumentParser) -> None:
    add_path(parser)
    add_format(parser, "sarif", "markdown")
    add_select(parser)
    parser.add_argument("--strict", action="store_true", help="turn the convention rules on")


def run(arguments: Namespace) -> int:
    select = selected_rules(arguments)
    snapshot = open_workspace(arguments).scan()
    for_people = arguments.format in ("text", "markdown")
    report = audit(snapshot, strict=arguments.strict or None, select=select, count_hidden=for_people)
    FORMATS[arguments.format]([report])
    return int(report.needs_attention)
