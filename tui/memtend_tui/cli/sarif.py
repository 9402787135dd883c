"""An audit as SARIF, in the form that GitHub's code scanning takes."""

import os
from collections.abc import Sequence
from functools import cache
from typing import Any
from urllib.parse import quote

from memtend_engine import VERSION
from memtend_engine.audit import Report, rule_named
from memtend_engine.findings import SEVERITY_ORDER, Finding, Place, Rule
from memtend_engine.model import Snapshot, is_within, relative
from memtend_engine.text import utf16_length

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
        "partialFingerprints": {"memtend/v1": finding.id},
    }


def _uri(snapshot: Snapshot, path: str, from_root: bool) -> str:
    """From the repository's root and through no symlink, since that is how git names the file."""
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
