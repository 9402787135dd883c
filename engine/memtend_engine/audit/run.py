"""Running the rules on a snapshot, and ranking what they find, worst first."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from fnmatch import fnmatch

from memtend_engine.audit.registry import require_known, rule_named, rule_names, shared_tags
from memtend_engine.audit.report import Report
from memtend_engine.findings import SEVERITY_ORDER, Finding, Need, Rule, Tag, about_digest, identified, is_dismissed
from memtend_engine.matching.searching import in_focus
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Progress, Role, Snapshot, StoreKind
from memtend_engine.model.evidence import reads
from memtend_engine.model.settings import SETTINGS_NAME
from memtend_engine.reading.status import Status, status_of
from memtend_engine.store.customs import habits
from memtend_engine.store.index_entries import priority_of
from memtend_engine.store.resolving import cited_by
from memtend_engine.text.words import counted

_HARM_PER_WEIGHT = 4
_MOST_LIFT = 20


def ranked(snapshot: Snapshot, findings: list[Finding]) -> list[Finding]:
    weights = {path: _weight(snapshot, path) for path in {finding.path for finding in findings}}

    def position(finding: Finding) -> tuple[int, float, str, int]:
        lift = min(_MOST_LIFT, _HARM_PER_WEIGHT * (finding.weight + weights[finding.path]))
        return (SEVERITY_ORDER[finding.severity], -rule_named(finding.rule).harm - lift, finding.path, finding.line)

    return sorted(findings, key=position)


def _weight(snapshot: Snapshot, path: str) -> float:
    priority = priority_of(snapshot, path)
    citers = len(cited_by(snapshot).get(path, ()))
    return (priority.stars if priority else 0) + min(citers, 5) / 5 + min(reads(snapshot, path), 10) / 5


def why_it_ranks(snapshot: Snapshot, path: str) -> Iterator[str]:
    if priority_of(snapshot, path):
        yield "it is starred"
    if citers := len(cited_by(snapshot).get(path, ())):
        yield f"it is cited by {counted(citers, 'file')}"
    if sessions := reads(snapshot, path):
        yield f"{counted(sessions, 'session')} read it"


def audit(
    snapshot: Snapshot,
    *,
    strict: bool | None = None,
    select: Collection[str] = (),
    quick: bool = False,
    count_hidden: bool = False,
    progress: Progress | None = None,
) -> Report:
    """`strict` turns the convention rules on or off; None leaves that to the settings and the store."""
    require_known(snapshot.settings.ignore, f"{SETTINGS_NAME}: ")
    names = select or [name for name in rule_names() if name not in snapshot.settings.ignore]
    names = [name for name in dict.fromkeys(names) if not (quick and Tag.SLOW in shared_tags(name))]
    rules = [rule for rule in map(rule_named, names) if not (quick and Tag.SLOW in rule.tags)]
    strict = True if select or (strict is None and snapshot.settings.strict) else strict
    styled = {s for s in snapshot.stores if habits(snapshot, s).house_style} if strict is None else set()
    if styled:
        styled.update(snapshot.stores_of(StoreKind.INSTRUCTIONS))
    shown: list[Finding] = []
    dismissed: list[Finding] = []
    hidden = 0
    for done, rule in enumerate(rules):
        if rule.convention and not strict and not styled and (rule.costly or not count_hidden):
            continue
        if progress:
            progress(f"Checking {rule.name}", done, len(rules))
        for finding in _findings(snapshot, rule):
            optional = (rule.convention or finding.convention) and not strict
            if optional and (not (found := snapshot.find(finding.path)) or found.store not in styled):
                hidden += 1
            else:
                (dismissed if is_dismissed(snapshot, finding) else shown).append(finding)
    return Report(snapshot, tuple(ranked(snapshot, shown)), tuple(dismissed), hidden, snapshot.complete and not quick)


def needs_of(select: Collection[str]) -> set[Need]:
    """All the evidence, unless rules are chosen. Findings are ranked by how often their files were read."""
    return {Need.USAGE, *(need for name in select for need in rule_named(name).needs)} if select else set(Need)


@remembered
def _results(snapshot: Snapshot) -> dict[str, list[Finding]]:
    return {}


def _findings(snapshot: Snapshot, rule: Rule) -> list[Finding]:
    results = _results(snapshot)
    if rule.name not in results:
        results[rule.name] = [f for f in _identified(snapshot, rule) if _is_wanted(snapshot, rule, f)]
    return results[rule.name]


def _identified(snapshot: Snapshot, rule: Rule) -> Iterator[Finding]:
    named = (f._replace(rule=rule.name, severity=f.severity or rule.severity) for f in rule.check(snapshot))
    dismissed = {d.about: d.id for d in snapshot.dismissals.by_id.values()} if rule.known_by_text else {}
    for finding in identified(snapshot, named):
        if dismissed and finding.id not in snapshot.dismissals.by_id:
            finding = finding._replace(id=dismissed.get(about_digest(snapshot, finding), finding.id))
        document = snapshot.documents.get(finding.path)
        yield finding._replace(fixes=()) if document and document.store.read_only else _best_fix_first(finding)


def _best_fix_first(finding: Finding) -> Finding:
    """Whatever a rule gives, one fix at most is recommended, and it leads."""
    if not any(fix.recommended for fix in finding.fixes[1:]):
        return finding
    best = min(finding.fixes, key=lambda fix: (not fix.safe, not fix.recommended))
    return finding._replace(fixes=(best, *(fix.graded() for fix in finding.fixes if fix is not best)))


def _is_wanted(snapshot: Snapshot, rule: Rule, finding: Finding) -> bool:
    document = snapshot.documents.get(finding.path)
    if document and (document.store.is_inherited or (not rule.reads_archives and _is_archived(snapshot, document))):
        return False
    excluded = snapshot.settings.exclude
    if excluded and any(fnmatch(snapshot.project.short(finding.path), pattern) for pattern in excluded):
        return False
    return in_focus(snapshot, finding.path) or any(in_focus(snapshot, p.path) for p in finding.related)


def _is_archived(snapshot: Snapshot, document: Document) -> bool:
    return document.role in (Role.MEMORY, Role.PAGE, Role.NOTE) and status_of(snapshot, document) is Status.ARCHIVED


def without_settled(report: Report, settled: Collection[str]) -> Report:
    """The report less the findings that were just dealt with."""
    findings, proposed = (tuple(f for f in rows if f.id not in settled) for rows in (report.findings, report.proposed))
    return replace(report, findings=findings, proposed=proposed, complete=False)
