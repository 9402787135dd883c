"""The findings that a plan or a draft would bring, so that none arrives unannounced."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from memtend_engine.audit.registry import has_tag
from memtend_engine.audit.report import Report
from memtend_engine.audit.run import audit, ranked
from memtend_engine.findings import Finding, Severity, Tag, is_dismissed
from memtend_engine.model import Document, Progress, Snapshot
from memtend_engine.plans import Plan
from memtend_engine.text.diff import opcodes

# Above this, comparing every text again would take longer than a user waits for a preview.
_MOST_FOR_SLOW_RULES = 1_000
SMALL_STORE = 400
_LINK_BROKEN = "link-broken"


def evident_warnings(snapshot: Snapshot, plan: Plan) -> list[Finding] | None:
    """Those that can be had without a noticeable wait; None where the store is too large for that."""
    return new_warnings(snapshot, plan, quick=True) if len(snapshot.documents) < SMALL_STORE else None


def new_warnings(
    snapshot: Snapshot, plan: Plan, *, quick: bool = False, progress: Progress | None = None
) -> list[Finding]:
    """Warnings and errors that the plan adds, or makes wider."""
    if not plan.outcome:
        return []
    quick = quick or not snapshot.complete or len(snapshot.documents) > _MOST_FOR_SLOW_RULES
    before = audit(snapshot, strict=False, quick=quick, progress=progress)
    after = audit(snapshot.with_documents(plan.outcome), strict=False, quick=quick, progress=progress)
    origins = {change.path: change.moved_from for change in plan.changes if change.moved_from}
    known = {finding.id: finding for finding in before.findings}
    # A finding that only moved with its file or into a new one, or changed its wording, is not new.
    remaining = {finding.id for finding in after.findings}
    gone = Counter((f.rule, f.path) for f in before.findings if f.id not in remaining and _warns(f))
    moved = Counter(_wherever(f) for f in before.findings if f.id not in remaining and _warns(f))
    added = []
    for finding in filter(_warns, after.findings):
        old = known.get(finding.id)
        key = (finding.rule, origins.get(finding.path, finding.path))
        # A note that merely gains in rank, in files that the plan leaves alone, is no news.
        is_touched = finding.path in plan.outcome or any(place.path in plan.outcome for place in finding.related)
        may_have_come = finding.path not in snapshot.documents or finding.rule == _LINK_BROKEN
        if old is None and gone[key]:
            gone[key] -= 1
        elif old is None and may_have_come and moved[_wherever(finding)]:
            moved[_wherever(finding)] -= 1
        elif old is None or (is_touched and not _warns(old)) or len(finding.related) > len(old.related):
            added.append(finding)
    return added


def _wherever(finding: Finding) -> tuple[str, str]:
    """A link is respelled when its text moves to another folder."""
    return finding.rule, finding.subject.rpartition("/")[2] if finding.rule == _LINK_BROKEN else finding.subject


def _warns(finding: Finding) -> bool:
    return finding.severity is not Severity.NOTE


def draft_findings(snapshot: Snapshot, draft: Document, strict: bool | None, saved: Iterable[Finding]) -> list[Finding]:
    """`saved` are the findings of the file on disk. Those that are too slow to look for again follow their lines."""
    after = replace(snapshot.with_documents({draft.path: draft}), project=replace(snapshot.project, focus=draft.path))
    # Saving a new memory gives it its index line.
    expected = () if draft.path in snapshot.documents else ("not-indexed",)
    found = [f for f in audit(after, strict=strict, quick=True).by_path.get(draft.path, ()) if f.rule not in expected]
    if before := snapshot.find(draft.path):
        found += _followed([finding for finding in saved if has_tag(finding, Tag.SLOW)], before, draft)
    return list(ranked(after, found))


def _followed(findings: list[Finding], before: Document, draft: Document) -> Iterator[Finding]:
    """On a line that was edited, a finding lasts while its subject is still written there."""
    for code in opcodes(before.lines, draft.lines) if findings else ():
        for finding in (finding for finding in findings if code.start < max(1, finding.line) <= code.end):
            edited = range(code.new_start + 1, code.new_end + 1)
            if code.equal:
                yield finding._replace(line=finding.line + code.new_start - code.start)
            elif number := next((n for n in edited if finding.subject in draft.line(n)), None):
                yield finding._replace(line=number)


def with_earlier(quick: Report, earlier: Report | None) -> Report:
    """The quick findings, and the earlier slow ones whose text has not changed, so that rows do not come and go."""
    if earlier is None:
        return quick
    old, new = earlier.snapshot, quick.snapshot

    def lasting(path: str, findings: list[Finding]) -> Iterable[Finding]:
        before, after = old.documents.get(path), new.documents.get(path)
        slow = [f for f in findings if has_tag(f, Tag.SLOW) and not is_dismissed(new, f)]
        slow = [f for f in slow if all(old.documents.get(p) is new.documents.get(p) or p == path for p, _ in f.related)]
        if before is after:
            return slow
        return _followed([f for f in slow if f.line > 1], before, after) if before and after else ()

    # The earlier evidence keeps ages and read counts steady until the new evidence is in.
    snapshot = replace(new, gathered=old.gathered)
    kept = (finding for path, findings in earlier.by_path.items() for finding in lasting(path, findings))
    findings = ranked(snapshot, [*quick.findings, *kept])
    return Report(snapshot, tuple(findings), quick.dismissed, earlier.hidden_conventions, complete=False)
