"""The audit, as text, JSON, SARIF or Markdown. It has a module to itself, to start without the code that writes."""

import gc
import os
import re
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from memtend_engine import VERSION, Refusal
from memtend_engine.audit import Group, Report, quote_of, rule_named, safe_fix
from memtend_engine.findings import SEVERITY_ORDER, Finding, Place, Rule, Severity
from memtend_engine.model import Snapshot, is_within, relative
from memtend_engine.store import has_memory
from memtend_engine.text import counted, digest, listed, shown, utf16_length
from memtend_tui.cli.options import Arguments, add_format, add_path, add_select, selected_rules
from memtend_tui.cli.output import say, say_json, say_object, shown_path

# GitHub refuses a whole upload that has more results than this, and shows no more places than this for one.
_MOST_RESULTS = 25_000
_MOST_RELATED = 100
_real = cache(os.path.realpath)


def sarif_log(reports: Sequence[Report]) -> dict[str, Any]:
    found = [(report.snapshot, finding) for report in reports for finding in report.findings]
    found = sorted(found, key=lambda pair: SEVERITY_ORDER[pair[1].severity])[:_MOST_RESULTS]
    rules = [_rule(rule_named(name)) for name in dict.fromkeys(finding.rule for _, finding in found)]
    results = [_result(snapshot, finding, from_root=len(reports) == 1) for snapshot, finding in found]
    driver = {"name": "memtend", "version": VERSION, "rules": rules}
    run = {"tool": {"driver": driver}, "columnKind": "utf16CodeUnits", "results": results}
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.why},
        "help": {
            "text": f"{rule.summary}. {rule.why} Run `memtend` in the project to see its fixes, or to dismiss it."
        },
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(snapshot: Snapshot, finding: Finding, *, from_root: bool) -> dict[str, Any]:
    def location(place: Place, subject: str = "") -> dict[str, Any]:
        artifact = {"uri": _uri(snapshot, place.path, from_root)}
        return {"physicalLocation": {"artifactLocation": artifact, "region": _region(snapshot, place, subject)}}

    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": finding.message},
        "locations": [location(Place(finding.path, finding.line), finding.subject)],
        "relatedLocations": [{"id": n, **location(place)} for n, place in enumerate(finding.related[:_MOST_RELATED])],
        # GitHub follows an alert by the first key alone.
        "partialFingerprints": {"primaryLocationLineHash": finding.id, "memtend/v1": finding.id},
    }


def _uri(snapshot: Snapshot, path: str, from_root: bool) -> str:
    """From the repository's root and through no symlink, since that is how git names the file."""
    from urllib.parse import quote

    root, real = snapshot.project.root, _real(path)
    if from_root and is_within(real, _real(root)):
        return quote(relative(real, _real(root)), errors="surrogateescape")
    if from_root and is_within(path, root):
        return quote(relative(path, root), errors="surrogateescape")
    return "file://" + quote(path, errors="surrogateescape")


def _region(snapshot: Snapshot, place: Place, subject: str) -> dict[str, int]:
    """The subject where the line has it, and else the whole line."""
    document, number = snapshot.documents.get(place.path), max(1, place.line)
    written = document.line(number) if document else ""
    before, marked = (written.partition(subject)[0], subject) if subject and subject in written else ("", written)
    start = utf16_length(before) + 1
    return {"startLine": number, "startColumn": start, "endLine": number, "endColumn": start + utf16_length(marked)}


_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "blue"}
_MEMBERS_SHOWN = 5


def _stores(reports: Sequence[Report]) -> list[dict[str, Any]]:
    return [
        {"path": shown_path(store.path), "kind": store.kind, "memories": len(report.snapshot.memories(store))}
        for report in reports
        for store in report.snapshot.stores
    ]


def _findings(reports: Sequence[Report]) -> list[Finding]:
    return sorted((f for report in reports for f in report.findings), key=lambda f: SEVERITY_ORDER[f.severity])


def as_json(reports: Sequence[Report]) -> None:
    findings = []
    for report in reports:
        scope = report.snapshot.project.root if reports[1:] else ""
        names = {group.key: digest(scope, group.key) for group in report.groups}
        groups = {finding.id: names[group.key] for group in report.groups for finding in group.findings}
        findings += [_fields(report, finding, groups[finding.id]) for finding in report.findings]
    findings.sort(key=lambda fields: SEVERITY_ORDER[fields["severity"]])
    limits = list(dict.fromkeys(limit for report in reports for limit in report.limits))
    say_json(stores=_stores(reports), findings=findings, limits=limits)


def _fields(report: Report, finding: Finding, group: str) -> dict[str, Any]:
    return {
        "id": finding.id,
        "rule": finding.rule,
        "severity": finding.severity,
        "path": shown_path(finding.path),
        "line": finding.line,
        "subject": finding.subject,
        "message": finding.message,
        "quote": quote_of(report.snapshot, finding),
        "proof": finding.proof,
        "group": group,
        "related": [{"path": shown_path(place.path), "line": place.line} for place in finding.related],
        "fixes": [
            {"title": fix.title, "safe": fix.safe, "kind": fix.kind, "recommended": fix.recommended}
            for fix in finding.fixes
        ],
    }


def as_sarif(reports: Sequence[Report]) -> None:

    say_object(sarif_log(reports))


def _place(finding: Finding) -> str:
    return f"{shown_path(finding.path)}:{finding.line}"


def as_text(reports: Sequence[Report]) -> None:
    for report in reports:
        if len(reports) > 1 and report.findings:
            say((report.snapshot.project.root, "bold"))
        for group in report.groups:
            _say_group(group)
        if report.findings:
            say()
    for line in _summary(reports):
        say(line)


def _say_group(group: Group) -> None:
    first = group.first
    head = (f"{first.severity:8}", _COLOURS[first.severity]), (f"{first.rule}  ", "bold")
    if group.is_single:
        say(*head, _place(first), (f"  {first.id}", "dim"))
        say(f"        {first.message}")
        for proof in first.proof:
            say((f"        {proof}", "dim"))
        for place in first.related[:_MEMBERS_SHOWN]:
            say((f"        see {shown_path(place.path)}:{place.line}", "dim"))
        return
    say(*head, group.problem, (f"  ({counted(len(group.findings), 'finding')})", "dim"))
    for finding in group.findings[:_MEMBERS_SHOWN]:
        say(f"        {_place(finding)}  {finding.message}", (f"  {finding.id}", "dim"))
    if len(group.findings) > _MEMBERS_SHOWN:
        say((f"        and {len(group.findings) - _MEMBERS_SHOWN:,} more; --format json lists them all", "dim"))
    if group.habit_of:
        say((f"        If this is your habit, `memtend dismiss --habit {group.habitual.id}` accepts it.", "dim"))


def _scope(reports: Sequence[Report], stores: list[dict[str, Any]]) -> str:
    """Only what was checked."""
    snapshot = reports[0].snapshot
    if len(reports) > 1 or not (focus := snapshot.project.focus):
        return f"{counted(sum(store['memories'] for store in stores), 'file')} ({counted(len(stores), 'store')})"
    if snapshot.find(focus):
        return f"{shown_path(focus)}; no other file was checked"
    files = sum(is_within(d.path, focus) for store in snapshot.stores for d in snapshot.memories(store))
    return f"{counted(files, 'file')} under {shown_path(focus)}"


def _summary(reports: Sequence[Report]) -> list[str]:
    stores = _stores(reports)
    findings = _findings(reports)
    lines = []
    if not any(has_memory(report.snapshot) for report in reports):
        looked = [f"  {shown_path(path)}" for report in reports for path in report.snapshot.searched]
        lines += ["No agent memory found. Looked in:", *looked, "  and any folder of the project with a MEMORY.md"]
        lines.append("Run `memtend` in a terminal to start a store, or `memtend demo` to see an example.")
        if not stores:
            return lines
    counts = Counter(finding.severity for finding in findings)
    totals = listed([counted(counts[severity], severity) for severity in Severity if counts[severity]])
    known = sum(report.in_baseline for report in reports)
    lines.append(f"{totals or ('Nothing new' if known else 'Nothing to mend')} in {_scope(reports, stores)}.")
    if known:
        lines.append(f"Left out {counted(known, 'finding')} that the baseline knows.")
    if safe := sum(safe_fix(finding) is not None for finding in findings):
        lines.append(f"`memtend fix` mends {safe:,} safely.")
    if hidden := sum(report.hidden_conventions for report in reports):
        lines.append(f"{counted(hidden, 'convention note')} hidden; --strict shows them.")
    if dismissed := sum(len(report.dismissed) for report in reports):
        lines.append(f"{dismissed:,} dismissed or snoozed.")
    lines += reports[0].limits if len(reports) == 1 else ()
    return lines


def _cell(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~])", r"\\\1", " ".join(text.split()))


def as_markdown(reports: Sequence[Report]) -> None:
    say("# Memory audit\n")
    say("\n".join(_summary(reports)))
    if findings := _findings(reports):
        say("\n| Level | Rule | Where | What |\n|---|---|---|---|")
    for finding in findings:
        say(f"| {finding.severity} | {finding.rule} | {_cell(_place(finding))} | {_cell(shown(finding.message))} |")


FORMATS = {"text": as_text, "json": as_json, "sarif": as_sarif, "markdown": as_markdown}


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


def run_audit(arguments: Arguments) -> int:
    """Report what is wrong, worst first."""
    select = selected_rules(arguments)
    if arguments.all and (arguments.baseline or arguments.write_baseline):
        raise Refusal("A baseline belongs to one project, so it cannot go with --all")
    if arguments.all:
        return _run_everywhere(arguments, select)
    with without_collecting():
        return _run_here(arguments, select)


def _run_here(arguments: Arguments, select: list[str]) -> int:
    for_people = arguments.format in ("text", "markdown")
    report = arguments.workspace.audit_to_print(strict=arguments.strict or None, select=select, count_hidden=for_people)
    if arguments.baseline or arguments.write_baseline:
        report = _against_baselines(arguments, report)
    FORMATS[arguments.format]([report])
    if arguments.write_baseline:
        print(f"memtend: wrote the baseline {shown(arguments.write_baseline)}", file=sys.stderr)
        return 0
    return int(_fails(arguments, report))


def _against_baselines(arguments: Arguments, report: Report) -> Report:
    folder = arguments.folder if os.path.isdir(arguments.folder or "") else ""
    workspace, new = arguments.workspace, report
    if arguments.baseline:
        new = workspace.without_baseline(report, os.path.join(folder, arguments.baseline))
    if arguments.write_baseline:
        workspace.write_baseline(report, os.path.join(folder, arguments.write_baseline))
    return new


def _fails(arguments: Arguments, report: Report) -> bool:
    return any(report.counts[severity] for severity in _FAILING[arguments.fail_on])


def _run_everywhere(arguments: Arguments, select: list[str]) -> int:
    """A project that cannot be read is named on standard error, and the rest are still audited."""
    from memtend_engine.machine import find_sites, survey, without_repeats

    sites = find_sites(arguments.workspace.project)
    surveys = [survey(site, strict=arguments.strict or None, select=select) for site in sites]
    problems = [one.problem for one in surveys if one.problem]
    for problem in problems:
        print(f"memtend: {shown(problem)}", file=sys.stderr)
    reports = without_repeats([one for one in surveys if one.is_worth_listing] or surveys[:1])
    FORMATS[arguments.format](reports)
    return int(bool(problems and arguments.fail_on != "never") or any(_fails(arguments, report) for report in reports))
