"""Reporting findings, and mending or dismissing them."""

import gc
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from memtend_engine.audit.choices import dismissal, safe_fix
from memtend_engine.audit.registry import all_rules
from memtend_engine.errors import Refusal
from memtend_engine.model import Intent, Snapshot
from memtend_engine.text.secrets import shown
from memtend_engine.text.words import counted
from memtend_tui.cli.audit_formats import FORMATS
from memtend_tui.cli.options import add_format, add_path, add_select, count, open_workspace, selected_rules
from memtend_tui.cli.output import say, say_json, say_table
from memtend_tui.cli.writing import add_write_options, write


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


def run_audit(arguments: Namespace) -> int:
    """Report what is wrong, worst first."""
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


def add_fix_arguments(parser: ArgumentParser) -> None:
    add_path(parser)
    add_select(parser)
    parser.add_argument("--unsafe", action="store_true", help="also fixes that need review; needs --select")
    parser.add_argument("--id", action="append", default=[], help="fix this finding; may be repeated")
    parser.add_argument("--choice", type=count, default=1, metavar="N", help="with --id: take its Nth fix")
    parser.add_argument("--strict", action="store_true", help="turn the convention rules on")
    add_write_options(parser)


def run_fix(arguments: Namespace) -> int:
    """Apply every safe fix, or the first fix of chosen findings."""
    select = selected_rules(arguments)
    if arguments.unsafe and not select and not arguments.id:
        raise Refusal("--unsafe needs --select RULE, to say which fixes you mean")
    if arguments.choice > 1 and not arguments.id:
        raise Refusal("--choice needs --id, to say which finding you mean")
    workspace = open_workspace(arguments)
    left: list[str] = []

    def choose(snapshot: Snapshot) -> Intent:
        report = workspace.audit(snapshot, strict=bool(arguments.strict or arguments.id) or None, select=select)
        if not arguments.id:
            fixes = [(f, f.fixes[0] if arguments.unsafe else safe_fix(f)) for f in report.findings if f.fixes]
            left[:] = [finding.rule for finding, fix in fixes if not fix]
            return workspace.bulk([(finding, fix) for finding, fix in fixes if fix])
        findings = [report.finding(key) for key in dict.fromkeys(arguments.id)]
        for finding in findings:
            if len(finding.fixes) < arguments.choice:
                lack = f"only {len(finding.fixes)} to choose from" if finding.fixes else "no automatic fix"
                raise Refusal(f"{finding.rule} in {snapshot.project.short(finding.path)} has {lack}")
        chosen = [(finding, finding.fixes[arguments.choice - 1]) for finding in findings]
        return chosen[0][1] if len(chosen) == 1 else workspace.bulk(chosen)

    status = write(workspace, arguments, choose, evidence=True)
    if left:
        say(
            f"Left {counted(len(left), 'finding')} whose fix needs a look. Open `memtend`, "
            f"or preview with `memtend fix --select {left[0]} --unsafe --dry-run`."
        )
    return status


def add_dismiss_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="as `memtend audit` prints it")
    parser.add_argument("--days", type=count, metavar="N", help="only snooze it, for N days")
    add_write_options(parser)


def run_dismiss(arguments: Namespace) -> int:
    """Hide a finding until the text that it is about changes."""
    workspace = open_workspace(arguments)

    def choose(snapshot: Snapshot) -> Intent:
        report = workspace.audit(snapshot, strict=True)
        return dismissal(snapshot, [report.finding(key) for key in arguments.ids], arguments.days)

    return write(workspace, arguments, choose, evidence=True)


def add_rules_arguments(parser: ArgumentParser) -> None:
    add_format(parser)


def run_rules(arguments: Namespace) -> int:
    """List the rules, and why each matters."""
    rules = all_rules()
    if arguments.format == "json":
        keys = ("name", "severity", "convention", "summary", "why")
        say_json(rules=[{key: getattr(rule, key) for key in keys} for rule in rules])
    else:
        say_table([(r.name, "convention" if r.convention else r.severity, r.summary) for r in rules])
    return 0
