"""The reports of earlier periodic audits."""

from memtend_engine.disk.reader import DiskReader
from memtend_engine.features.lifecycle.holdings import REPORTS_FOLDER, PastAudits
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Snapshot, joined

_REPORT = lazy_pattern(r"\d{4}-\d\d-\d\d(?:-\d+)?\.md")


def gather_past_audits(snapshot: Snapshot, reader: DiskReader) -> PastAudits | None:
    """The reports of earlier periodic audits, which also say when the last one was."""
    folder = joined(snapshot.project.root, REPORTS_FOLDER)
    names = tuple(entry.name for entry in reader.entries(folder) if _REPORT.fullmatch(entry.name))
    if not names:
        return None
    latest = [reader.small_file(joined(folder, name)) or b"" for name in names if name[:10] == names[-1][:10]]
    return PastAudits(names, b"\n".join(latest).decode(errors="replace"))
