"""The periodic pass over every agent: candidates, stale entries, hygiene, and the report that ends it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import count

from memtend_engine.audit.registry import has_tag
from memtend_engine.audit.run import audit
from memtend_engine.errors import Refusal
from memtend_engine.features.lifecycle.holdings import (
    REPORTS_FOLDER,
    Holding,
    PastAudits,
    agent_stores,
    holdings,
    last_audit,
)
from memtend_engine.features.lifecycle.shared_patterns import lessons
from memtend_engine.findings import Finding, Tag
from memtend_engine.model import Role, Snapshot, Store, StoreKind, joined
from memtend_engine.plans import Edits, Intent
from memtend_engine.text.patterns import Stage, as_entry_text
from memtend_engine.text.words import counted

_MOST_LISTED = 20


class AuditStep(StrEnum):
    CANDIDATES = "Candidates"
    STALE = "Stale entries"
    HYGIENE = "Hygiene"


_STEP_OF_RULE = {"promotable": AuditStep.CANDIDATES, "conflict": AuditStep.STALE, "superseded-active": AuditStep.STALE}


def agenda(snapshot: Snapshot, findings: Sequence[Finding]) -> dict[AuditStep, list[Finding]]:
    """The findings that concern an agent, by the step that deals with them."""
    paths = {document.path for store in agent_stores(snapshot) for document in snapshot.members(store)}
    steps: dict[AuditStep, list[Finding]] = {step: [] for step in AuditStep}
    for finding in findings:
        if finding.path in paths or any(place.path in paths for place in finding.related):
            is_stale = has_tag(finding, Tag.STALE) or has_tag(finding, Tag.AGE)
            steps[AuditStep.STALE if is_stale else _STEP_OF_RULE.get(finding.rule, AuditStep.HYGIENE)].append(finding)
    return steps


def _new_entries(snapshot: Snapshot, stage: Stage) -> list[str]:
    """Dates have no time of day, so on the last audit's own day its report says what it had seen."""
    last, past = last_audit(snapshot), snapshot.evidence(PastAudits)
    lines = []
    for entry in holdings(snapshot):
        day = entry.pattern.date
        if entry.pattern.stage is stage and (not last or (day and day >= last)):
            line = _entry_line(entry)
            if not (past and line in past.latest_text):
                lines.append(line)
    return lines


def _entry_line(entry: Holding) -> str:
    fields = entry.pattern.fields
    details = [entry.agent, str(entry.pattern.date or ""), fields.get("reason", "")]
    return as_entry_text(f"{entry.pattern.text} ({', '.join(filter(None, details))})")


def _actions(snapshot: Snapshot) -> Iterator[str]:
    steps = agenda(snapshot, audit(snapshot).findings)
    for finding in steps[AuditStep.CANDIDATES]:
        yield f"Promote “{finding.subject}”, {finding.message.rpartition('” is ')[2]}."
    for lesson in lessons(snapshot):
        if lesson.records and lesson.stage is Stage.CANDIDATE:
            yield f"Elevate or archive the candidate “{lesson.text}”."
        elif lesson.copies and (lesson.records or lesson.criteria) and lesson.stated:
            where = snapshot.project.short(lesson.stated.path)
            yield f"Retire the agents' copies of “{lesson.text}”, which is in {where}."
    for finding in steps[AuditStep.STALE][:_MOST_LISTED]:
        yield f"Update or archive {snapshot.project.short(finding.path)}:{finding.line}: {finding.message.rstrip('.')}."
    if rest := steps[AuditStep.STALE][_MOST_LISTED:]:
        yield f"Review {counted(len(rest), 'more stale entry')}."
    for rule, number in Counter(finding.rule for finding in steps[AuditStep.HYGIENE]).most_common():
        yield f"Review {counted(number, f'`{rule}` finding')}: `memtend audit --select {rule}`."


def report_text(snapshot: Snapshot) -> str:
    agents = list(dict.fromkeys(store.name for store in agent_stores(snapshot)))
    if not agents:
        raise Refusal("This project has no per-agent memory to audit")
    totals = Counter((entry.agent, entry.pattern.stage) for entry in holdings(snapshot))
    empty = [as_entry_text(agent) for agent in agents if not any(totals[agent, stage] for stage in Stage)]
    agents = [agent for agent in agents if any(totals[agent, stage] for stage in Stage)]
    stages = (Stage.ACTIVE, Stage.CANDIDATE, Stage.ARCHIVED)
    rows = [[as_entry_text(agent).replace("|", "\\|"), *(totals[agent, stage] for stage in stages)] for agent in agents]
    active = sum(totals[agent, Stage.ACTIVE] for agent in agents)
    last = last_audit(snapshot)
    lines = [
        f"# Agent memory audit, {snapshot.today}",
        "",
        f"Covers what happened since the audit of {last}." if last else "This is the first audit.",
        "",
        "## Active patterns",
        "",
        f"{counted(active, 'active pattern')} across {counted(len(agents), 'agent')}.",
        "",
        "| Agent | Active | Candidates | Archived |",
        "|---|--:|--:|--:|",
        *(f"| {' | '.join(map(str, row))} |" for row in rows),
        *(["", f"No patterns: {', '.join(empty)}."] if empty else []),
    ]
    for title, items in (
        ("New promotion candidates", _new_entries(snapshot, Stage.CANDIDATE)),
        ("Newly archived", _new_entries(snapshot, Stage.ARCHIVED)),
        ("Recommended actions", [as_entry_text(action) for action in _actions(snapshot)]),
    ):
        lines += ["", f"## {title}", "", *([f"- {item}" for item in items] or ["None."])]
    return "\n".join(lines) + "\n"


def _save_report(edits: Edits) -> None:
    snapshot = edits.snapshot
    if not snapshot.complete:
        raise Refusal("The scan is not finished yet; try again in a moment")
    past = snapshot.evidence(PastAudits)
    names = (f"{snapshot.today}{f'-{n}' if n > 1 else ''}.md" for n in count(1))
    name = next(name for name in names if not past or name not in past.names)
    folder = joined(snapshot.project.root, REPORTS_FOLDER)
    edits.create(joined(folder, name), report_text(snapshot), Role.NOTE, Store(folder, StoreKind.NOTES, REPORTS_FOLDER))


SAVING_REPORT = Intent("Save the agents' audit report", _save_report)
