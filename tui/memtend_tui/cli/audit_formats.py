"""An audit as text, JSON, SARIF or Markdown."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from memtend_engine.audit import Group, Report, quote_of, safe_fix
from memtend_engine.findings import SEVERITY_ORDER, Finding, Severity
from memtend_engine.model import StoreKind, is_within
from memtend_engine.text import counted, digest, listed, shown
from memtend_tui.cli.output import say, say_json, say_object, shown_path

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
    from memtend_tui.cli.sarif import sarif_log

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
    if all(store["kind"] is StoreKind.INSTRUCTIONS for store in stores):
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
