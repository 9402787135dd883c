"""Mending and dismissing findings, and listing the rules."""

from argparse import ArgumentParser
from functools import partial

from memtend_engine import Refusal
from memtend_engine.audit import (
    accepting_habit,
    all_rules,
    bringing_back,
    dismissal,
    fix_of_kind,
    left_alone,
    recommended_fix,
    safe_fix,
)
from memtend_engine.findings import Finding
from memtend_engine.model import Snapshot
from memtend_engine.plans import Intent
from memtend_engine.text import counted
from memtend_tui.cli.options import Arguments, add_format, add_path, add_select, count, selected_rules
from memtend_tui.cli.output import say, say_json, say_table, shown_path
from memtend_tui.cli.writing import add_write_options, write


def add_fix_arguments(parser: ArgumentParser) -> None:
    add_path(parser)
    add_select(parser)
    parser.add_argument("--unsafe", action="store_true", help="also the recommended fixes; needs --select")
    parser.add_argument("--kind", metavar="KIND", help="this kind of fix, such as archive; needs --select or --id")
    parser.add_argument("--id", action="append", default=[], help="fix this finding; may be repeated")
    parser.add_argument("--choice", type=count, default=1, metavar="N", help="with --id: take its Nth fix")
    parser.add_argument("--strict", action="store_true", help="turn the convention rules on")
    add_write_options(parser)


def run_fix(arguments: Arguments) -> None:
    """Apply every safe fix, or the fixes that you choose."""
    select = selected_rules(arguments)
    if (arguments.unsafe or arguments.kind) and not select and not arguments.id:
        raise Refusal(f"--{'kind' if arguments.kind else 'unsafe'} needs --select RULE, to say which fixes you mean")
    if arguments.choice > 1 and not arguments.id:
        raise Refusal("--choice needs --id, to say which finding you mean")
    if arguments.choice > 1 and arguments.kind:
        raise Refusal("--choice and --kind both pick the fix; give only one of them")
    workspace = arguments.workspace
    pick = partial(fix_of_kind, kind=arguments.kind) if arguments.kind else None
    left: list[Finding] = []

    def choose(snapshot: Snapshot) -> Intent:
        report = workspace.audit(snapshot, strict=bool(arguments.strict or arguments.id) or None, select=select)
        findings = [report.finding(key) for key in dict.fromkeys(arguments.id)] or report.findings
        if arguments.id and not pick:
            chosen = [(finding, _nth_fix(snapshot, finding, arguments.choice)) for finding in findings]
        else:
            fixes = [(f, (pick or (recommended_fix if arguments.unsafe else safe_fix))(f)) for f in findings]
            chosen = [(finding, fix) for finding, fix in fixes if fix]
            left[:] = [finding for finding, fix in fixes if not fix and (finding.fixes or pick)]
        return chosen[0][1] if arguments.id and len(chosen) == 1 else workspace.bulk(chosen)

    write(arguments, choose, evidence=True)
    if left:
        say(f"{left_alone(len(left))} {_on_offer(left)}" if pick else _what_is_left(left))


def _nth_fix(snapshot: Snapshot, finding: Finding, number: int) -> Intent:
    if len(finding.fixes) < number:
        lack = f"only {len(finding.fixes)} to choose from" if finding.fixes else "no automatic fix"
        raise Refusal(f"{finding.rule} in {snapshot.project.short(finding.path)} has {lack}")
    return finding.fixes[number - 1]


def _on_offer(findings: list[Finding]) -> str:
    kinds = sorted({fix.kind for finding in findings for fix in finding.fixes})
    if not kinds:
        return "They have no automatic fix."
    return f"On offer: {', '.join(kinds)}. Where a finding has several of one kind, use --id and --choice."


def _what_is_left(left: list[Finding]) -> str:
    example = next(filter(recommended_fix, left), left[0])
    how = "--unsafe" if recommended_fix(example) else f"--kind {example.fixes[0].kind}"
    return (
        f"Left {counted(len(left), 'finding')} whose fix needs a look. Open `memtend`, "
        f"or preview with `memtend fix --select {example.rule} {how} --dry-run`."
    )


def add_dismiss_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="as `memtend audit` prints it")
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--days", type=count, metavar="N", help="only snooze it, for N days")
    way.add_argument("--habit", action="store_true", help="hide its rule in its whole store, in new files too")
    way.add_argument("--restore", action="store_true", help="bring a dismissed finding back")
    way.add_argument("--list", action="store_true", help="list what is dismissed or snoozed")
    add_write_options(parser)


def run_dismiss(arguments: Arguments) -> None:
    """Hide a finding until the text that it is about changes."""
    if bool(arguments.ids) == arguments.list:
        raise Refusal("Give either the ID of a finding, or --list")
    if arguments.habit and arguments.ids[1:]:
        raise Refusal("--habit takes one ID, which stands for its rule and its store")
    workspace = arguments.workspace
    if arguments.list:
        hidden = workspace.audit(strict=True).dismissed
        rows = [(f.id, f.rule, f"{shown_path(f.path)}:{f.line}", f.message) for f in hidden]
        say_table(rows or [("Nothing is dismissed or snoozed.",)])
        return

    def choose(snapshot: Snapshot) -> Intent:
        report = workspace.audit(snapshot, strict=True)
        findings = [report.finding(key) for key in arguments.ids]
        if arguments.habit:
            return accepting_habit(snapshot, findings[0], [snapshot.require(findings[0].path).store])
        if arguments.restore:
            return bringing_back(snapshot, findings)
        return dismissal(snapshot, findings, arguments.days, report.groups)

    write(arguments, choose, evidence=True)


def add_rules_arguments(parser: ArgumentParser) -> None:
    add_format(parser)


def run_rules(arguments: Arguments) -> None:
    """List the rules, and why each matters."""
    rules = all_rules()
    if arguments.format == "json":
        keys = ("name", "severity", "convention", "summary", "why")
        say_json(rules=[{key: getattr(rule, key) for key in keys} for rule in rules])
    else:
        say_table([(r.name, "convention" if r.convention else r.severity, r.summary) for r in rules])
