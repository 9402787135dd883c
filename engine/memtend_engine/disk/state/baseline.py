"""The findings that a project already knows of, in a file that it commits, so that CI fails only on new ones."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from memtend_engine.disk.state.files import Damaged, StateFile, Unwritable
from memtend_engine.errors import Refusal
from memtend_engine.findings import SEVERITY_ORDER, Finding, Severity
from memtend_engine.model import Project

FORMAT_VERSION = 1
_ADVICE = "if it is meant to be a baseline, remove it and run `memtend audit --write-baseline` again"


def _levels(stored: dict[str, Any]) -> dict[str, Severity]:
    return {entry["id"]: Severity(entry["level"]) for entry in stored["baseline"]}


def _load(path: str) -> dict[str, Severity] | None:
    return StateFile(path, FORMAT_VERSION, _ADVICE).load(_levels)


def not_in_baseline(findings: Sequence[Finding], path: str) -> tuple[Finding, ...]:
    """A known finding that has grown worse, such as a note that is now a warning, counts as new."""
    known = _load(path)
    if known is None:
        raise Refusal(f"There is no baseline at {path}. `memtend audit --write-baseline` makes one.")
    return tuple(
        finding
        for finding in findings
        if finding.id not in known or SEVERITY_ORDER[finding.severity] < SEVERITY_ORDER[known[finding.id]]
    )


def write_baseline(project: Project, findings: Sequence[Finding], path: str) -> None:
    """One finding to a line, in a fixed order and without the memory's text. Only a baseline is ever overwritten."""
    if os.path.isfile(path) and os.path.getsize(path):
        try:
            _load(path)
        except Damaged:
            raise Refusal(f"{path} exists and cannot be read as a baseline, so it was left alone") from None
    short = project.short
    entries = [{"path": short(f.path), "rule": f.rule, "level": f.severity, "id": f.id} for f in findings]
    lines = ",".join(sorted(f"\n  {json.dumps(entry)}" for entry in entries))
    draft = f"{path}.{os.getpid()}.tmp"
    if os.path.lexists(path) and not os.path.isfile(path):
        raise Unwritable(f"{path} cannot be written: it is not a file")
    try:
        with open(draft, "x", encoding="ascii") as file:
            file.write(f'{{"version": {FORMAT_VERSION}, "baseline": [{lines}\n]}}\n')
        os.replace(draft, path)
    except OSError as error:
        with suppress(OSError):
            os.remove(draft)
        raise Unwritable(f"{path} cannot be written: {error.strerror or error}") from None
