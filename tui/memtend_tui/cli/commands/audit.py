"""Report what is wrong, worst first."""

import gc
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from memtend_engine.text.secrets import shown
from memtend_tui.cli.audit_formats import FORMATS
from memtend_tui.cli.options import add_format, add_path, add_select, open_workspace, selected_rules


@contextmanager
def without_collecting() -> Iterator[None]:
    """Nearly all that one audit builds lives until it ends, so looking for garbage finds none."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # or the next allocation would search all of it
        gc.enable()


def configure(parser: ArgumentParser) -> None:
    add_path(parser)
    add_format(parser, "sarif", "markdown")
    add_select(parser)
    parser.add_argument("--strict", action="store_true", help="turn the convention rules on")
    parser.add_argument("--all", action="store_true", help="every project and store on this machine")


def run(arguments: Namespace) -> int:
    select = selected_rules(arguments)
    if arguments.all:
        return _run_everywhere(arguments, select)
    with without_collecting():
        return _run_here(arguments, select)


def _run_here(arguments: Namespace, select: list[str]) -> int:
    workspace = open_workspace(arguments)
    for_people = arguments.format in ("text", "markdown")
    report = workspace.audit_to_print(strict=arguments.strict or None, select=select, count_hidden=for_people)
    FORMATS[arguments.format]([report])
    return int(report.needs_attention)


def _run_everywhere(arguments: Namespace, select: list[str]) -> int:
    """A project that cannot be read is named on standard error, and the rest are still audited."""
    from memtend_engine.machine import sites_around, survey, without_repeats

    sites = sites_around(open_workspace(arguments).project)
    surveys = [survey(site, strict=arguments.strict or None, select=select) for site in sites]
    problems = [one.problem for one in surveys if one.problem]
    for problem in problems:
        print(f"memtend: {shown(problem)}", file=sys.stderr)
    reports = without_repeats([one for one in surveys if one.is_worth_listing] or surveys[:1])
    FORMATS[arguments.format](reports)
    return int(bool(problems) or any(report.needs_attention for report in reports))
