"""The audit. It has a module to itself, so that it starts without the code that writes."""

import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from memtend_engine import Refusal
from memtend_engine.audit import Report
from memtend_engine.findings import Severity
from memtend_engine.text import shown
from memtend_engine.workspace import Workspace
from memtend_tui.cli.audit_formats import FORMATS
from memtend_tui.cli.options import add_format, add_path, add_select, open_workspace, selected_rules

_FAILING = {"error": (Severity.ERROR,), "warning": (Severity.ERROR, Severity.WARNING), "never": ()}


@contextmanager
def without_collecting() -> Iterator[None]:
    """Nearly all that one audit builds lives until it ends, so looking for garbage finds none."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # or the next allocation would search all of it
        gc.enable()


def add_audit_arguments(parser: ArgumentParser) -> None:
    add_path(parser)
    add_format(parser, "sarif", "markdown")
    add_select(parser)
    parser.add_argument("--strict", action="store_true", help="turn the convention rules on")
    parser.add_argument("--all", action="store_true", help="every project and store on this machine")
    parser.add_argument("--fail-on", choices=_FAILING, default="warning", help="the least that makes the exit status 1")
    parser.add_argument("--baseline", metavar="FILE", help="leave out the findings that FILE knows")
    parser.add_argument("--write-baseline", metavar="FILE", help="record today's findings in FILE, and exit with 0")


def run_audit(arguments: Namespace) -> int:
    """Report what is wrong, worst first."""
    select = selected_rules(arguments)
    if arguments.all and (arguments.baseline or arguments.write_baseline):
        raise Refusal("A baseline belongs to one project, so it cannot go with --all")
    if arguments.all:
        return _run_everywhere(arguments, select)
    with without_collecting():
        return _run_here(arguments, select)


def _run_here(arguments: Namespace, select: list[str]) -> int:
    workspace = open_workspace(arguments)
    for_people = arguments.format in ("text", "markdown")
    report = workspace.audit_to_print(strict=arguments.strict or None, select=select, count_hidden=for_people)
    if arguments.baseline or arguments.write_baseline:
        report = _against_baselines(workspace, arguments, report)
    FORMATS[arguments.format]([report])
    if arguments.write_baseline:
        print(f"memtend: wrote the baseline {shown(arguments.write_baseline)}", file=sys.stderr)
        return 0
    return int(_fails(arguments, report))


def _against_baselines(workspace: Workspace, arguments: Namespace, report: Report) -> Report:
    folder = arguments.folder if os.path.isdir(arguments.folder or "") else ""
    new = report
    if arguments.baseline:
        new = workspace.without_baseline(report, os.path.join(folder, arguments.baseline))
    if arguments.write_baseline:
        workspace.write_baseline(report, os.path.join(folder, arguments.write_baseline))
    return new


def _fails(arguments: Namespace, report: Report) -> bool:
    return any(report.counts[severity] for severity in _FAILING[arguments.fail_on])


def _run_everywhere(arguments: Namespace, select: list[str]) -> int:
    """A project that cannot be read is named on standard error, and the rest are still audited."""
    from memtend_engine.machine import find_sites, survey, without_repeats

    sites = find_sites(open_workspace(arguments).project)
    surveys = [survey(site, strict=arguments.strict or None, select=select) for site in sites]
    problems = [one.problem for one in surveys if one.problem]
    for problem in problems:
        print(f"memtend: {shown(problem)}", file=sys.stderr)
    reports = without_repeats([one for one in surveys if one.is_worth_listing] or surveys[:1])
    FORMATS[arguments.format](reports)
    return int(bool(problems and arguments.fail_on != "never") or any(_fails(arguments, report) for report in reports))
