"""List the rules, and why each matters."""

from argparse import ArgumentParser, Namespace

from memtend_engine.audit.registry import all_rules
from memtend_tui.cli.options import add_format
from memtend_tui.cli.output import say_json, say_table


def configure(parser: ArgumentParser) -> None:
    add_format(parser)


def run(arguments: Namespace) -> int:
    rules = all_rules()
    if arguments.format == "json":
        keys = ("name", "severity", "convention", "summary", "why")
        say_json(rules=[{key: getattr(rule, key) for key in keys} for rule in rules])
    else:
        say_table([(r.name, "convention" if r.convention else r.severity, r.summary) for r in rules])
    return 0
