"""The findings that belong beside each outside change."""

from collections.abc import Iterable, Sequence

from memtend_engine.features.machine.outside_changes import OutsideChange, Reviewed, is_new
from memtend_engine.model import INDEX_NAME, Finding, Snapshot

_PAIRED = {"conflict": "contradicts", "duplicate": "repeats", "repeats-instructions": "repeats"}
_LEFT_BEHIND = ("index-dead-link", "link-broken")


def findings_of_changes(
    findings: Iterable[Finding], changes: Sequence[OutsideChange], snapshot: Snapshot
) -> dict[str, list[Finding]]:
    """By path, worst first. What stood at the last review is left out, and a deleted file gets the links to it."""
    changed = {change.path for change in changes}
    deleted = {change.path.rpartition("/")[2]: change.path for change in changes if change.after is None}
    was_reviewed = snapshot.evidence(Reviewed) is not None
    found: dict[str, list[Finding]] = {}
    for finding in findings:
        if was_reviewed and not is_new(snapshot, finding.id):
            continue
        paths = [finding.path, *(place.path for place in finding.related if finding.rule in _PAIRED)]
        if finding.rule in _LEFT_BEHIND:
            paths.append(deleted.get(finding.subject.rpartition("/")[2], ""))
        for path in changed.intersection(paths):
            found.setdefault(path, []).append(finding)
    return found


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
