"""The findings that belong beside each outside change."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from memtend_engine.features.changes.outside_changes import OutsideChange, is_new
from memtend_engine.findings import Finding, Place
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import INDEX_NAME, Snapshot
from memtend_engine.model.evidence import Reviewed

_PAIRED = {"conflict": "contradicts", "duplicate": "repeats", "repeats-instructions": "repeats"}
_LEFT_BEHIND = ("index-dead-link", "link-broken")
_ENDS_PASSAGE = lazy_pattern(rb"\s*(?:$|[-*+] |\d+[.)] |[#|])")


def findings_of_changes(
    findings: Iterable[Finding], changes: Sequence[OutsideChange], snapshot: Snapshot
) -> dict[str, list[Finding]]:
    """By path, worst first. What was there before the change is left out, and a deleted file gets the links to it."""
    changed = {change.path: change for change in changes}
    deleted = {change.path.rpartition("/")[2]: change.path for change in changes if change.after is None}
    was_reviewed = snapshot.evidence(Reviewed) is not None
    found: dict[str, list[Finding]] = {}
    for finding in findings:
        if was_reviewed and not is_new(snapshot, finding.id):
            continue
        places = [Place(finding.path, finding.line), *(finding.related if finding.rule in _PAIRED else ())]
        # These can be new through another file or the code, however old the passage is.
        needs_new_text = finding.rule in _PAIRED or finding.rule.startswith("stale-") or not was_reviewed
        paths = {p.path for p in places if p.path in changed and not (needs_new_text and _is_old(changed[p.path], p))}
        if finding.rule in _LEFT_BEHIND and (gone := deleted.get(finding.subject.rpartition("/")[2])):
            paths.add(gone)
        for path in paths:
            found.setdefault(path, []).append(finding)
    return found


def _is_old(change: OutsideChange, place: Place) -> bool:
    """Whether the passage that starts there was in the file before. Line 1 stands for the whole file."""
    if change.before is None or change.after is None or place.line == 1:
        return False
    lines = change.after.splitlines()[place.line - 1 :]
    passage = [*lines[:1], *takewhile(lambda line: not _ENDS_PASSAGE.match(line), lines[1:])]
    return set(passage) <= set(change.before.splitlines())


def gist_of(finding: Finding, path: str) -> str:
    """A few words, as seen from the file at `path`."""
    if finding.rule not in _PAIRED:
        return finding.rule if finding.path == path else "still linked"
    paths = dict.fromkeys((finding.path, *(place.path for place in finding.related)))
    # An index takes part only through the summaries of the memories themselves.
    others = [other for other in paths if other != path and not other.endswith(f"/{INDEX_NAME}")]
    if len(others) != 1:
        return finding.rule
    return f"{_PAIRED[finding.rule]} {others[0].rpartition('/')[2].removesuffix('.md')}"
