"""What sessions have left behind: which memories they read, and which they confirmed."""

import os

from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.auto_memory import projects_folder, sessions_by_file, transcripts_in
from memtend_engine.disk.state.confirmations import confirmations_file, read_confirmations
from memtend_engine.disk.state.files import project_cache
from memtend_engine.errors import Refusal
from memtend_engine.harnesses.claude_code import SLUG_LIMIT, project_slugs
from memtend_engine.model import Snapshot
from memtend_engine.model.evidence import Confirmations, Usage


def gather_confirmations(snapshot: Snapshot, reader: DiskReader) -> Confirmations | None:
    """Which sessions have confirmed which patterns."""
    path = confirmations_file(snapshot.project).path
    try:
        return Confirmations(read_confirmations(snapshot.project)) if reader.watch(path) else None
    except Refusal:  # `verify --session` says so; an audit goes on without the counts
        return None


def gather_usage(snapshot: Snapshot, reader: DiskReader) -> Usage | None:
    """Which sessions read each of a snapshot's files."""
    project = snapshot.project
    top = projects_folder(project)
    slugs = [slug[:SLUG_LIMIT] for root in (project.root, project.main_root) for slug in project_slugs(root)]
    # Transcripts are filed by working directory, so those of subfolders have longer names.
    below = () if project.root == project.home else tuple(f"{slug}-" for slug in slugs)
    holders = {store.path.rpartition("/")[0] for store in snapshot.stores}
    names = [entry.name for entry in reader.entries(top, watch=False)]
    folders = [
        f"{top}/{name}" for name in names if name in slugs or name.startswith(below) or f"{top}/{name}" in holders
    ]
    transcripts = [path for folder in folders for path in transcripts_in(folder, reader, subagents=True)]
    if not transcripts:
        return None
    sessions: dict[str, frozenset[str]] = {}
    for path, readers in sessions_by_file(transcripts, project_cache(project)).items():
        if document := snapshot.find(path) or snapshot.find(os.path.realpath(path)):
            sessions[document.path] = sessions.get(document.path, frozenset()) | readers
    return Usage(sessions)
