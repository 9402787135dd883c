"""The reports of earlier periodic audits, which also say when the last one was."""

import re

from memtend_engine.disk.reader import Reader
from memtend_engine.features.patterns.audit_dates import REPORTS_FOLDER, PastAudits
from memtend_engine.model.paths import joined
from memtend_engine.model.snapshot import Snapshot

_REPORT = re.compile(r"\d{4}-\d\d-\d\d(?:-\d+)?\.md")


def gather(snapshot: Snapshot, reader: Reader) -> PastAudits | None:
    folder = joined(snapshot.project.root, REPORTS_FOLDER)
    names = tuple(entry.name for entry in reader.entries(folder) if _REPORT.fullmatch(entry.name))
    if not names:
        return None
    latest = [reader.small_file(joined(folder, name)) or b"" for name in names if name[:10] == names[-1][:10]]
    return PastAudits(names, b"\n".join(latest).decode(errors="replace"))
