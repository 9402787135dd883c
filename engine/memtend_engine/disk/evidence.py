"""Facts about a snapshot that need more than its own files. Each is found again with `snapshot.evidence(Type)`."""

import os
from collections.abc import Callable

from memtend_engine.disk.git.earlier_texts import gather_earlier_texts
from memtend_engine.disk.git.milestones import gather_milestones
from memtend_engine.disk.git.missing_files import gather_missing_files
from memtend_engine.disk.git.passwords import gather_passwords_in_tests
from memtend_engine.disk.git.repository import gather_repository
from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.reviews import gather_shrinkage
from memtend_engine.disk.scan.store_owners import Records, projects_folder
from memtend_engine.disk.scan.transcripts import sessions_by_file, transcripts_in
from memtend_engine.disk.state.confirmations import confirmations_file, read_confirmations
from memtend_engine.disk.state.files import project_cache
from memtend_engine.errors import Refusal
from memtend_engine.features.patterns.holdings import REPORTS_FOLDER, PastAudits
from memtend_engine.features.routing.layout import ConfigFiles, setting_in
from memtend_engine.harnesses.claude_code import AUTO_MEMORY, SLUG_LIMIT, project_slugs
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Snapshot, joined
from memtend_engine.model.evidence import Confirmations, StoreOwners, Usage

_REPORT = lazy_pattern(r"\d{4}-\d\d-\d\d(?:-\d+)?\.md")


def gather_past_audits(snapshot: Snapshot, reader: DiskReader) -> PastAudits | None:
    """The reports of earlier periodic audits, which also say when the last one was."""
    folder = joined(snapshot.project.root, REPORTS_FOLDER)
    names = tuple(entry.name for entry in reader.entries(folder) if _REPORT.fullmatch(entry.name))
    if not names:
        return None
    latest = [reader.small_file(joined(folder, name)) or b"" for name in names if name[:10] == names[-1][:10]]
    return PastAudits(names, b"\n".join(latest).decode(errors="replace"))


def gather_config_files(snapshot: Snapshot, reader: DiskReader) -> ConfigFiles | None:
    """The hook and MCP files that a workspace keeps under config/."""
    top = joined(snapshot.project.root, "config")
    entries = [(f"{top}/{entry.name}", entry) for entry in reader.entries(top, watch=False)]
    folders = [path for path, entry in entries if entry.is_folder and not entry.is_link]
    entries += [
        (f"{folder}/{entry.name}", entry) for folder in folders for entry in reader.entries(folder, watch=False)
    ]
    paths = sorted(path for path, entry in entries if setting_in(entry.name))
    return ConfigFiles(tuple(paths)) if paths else None


def gather_confirmations(snapshot: Snapshot, reader: DiskReader) -> Confirmations | None:
    """Which sessions have confirmed which patterns."""
    path = confirmations_file(snapshot.project).path
    try:
        return Confirmations(read_confirmations(snapshot.project)) if reader.watch(path) else None
    except Refusal:  # `verify --session` says so; an audit goes on without the counts
        return None


def gather_store_owners(snapshot: Snapshot, reader: DiskReader) -> StoreOwners | None:
    """Which projects claim a snapshot's auto memory, and what a move may have left behind."""
    project, records = snapshot.project, Records(snapshot.project, reader)
    stores = {store.path: store for store in snapshot.stores}
    own_name = project.main_root.rpartition("/")[2]
    ending = project_slugs(f"/{own_name}")[0]
    found = {}
    for name in records.names():
        if store := stores.get(records.store(name)):
            found[store.path] = records.owners(name, project.main_root if store.label == AUTO_MEMORY else None)
        elif name.endswith(ending) and not project.focus and records.has_memory(name):
            owners = records.owners(name)
            if owners.is_orphaned and any(folder.rpartition("/")[2] == own_name for folder in owners.gone):
                found[records.store(name)] = owners
    return StoreOwners(found) if found else None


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


GATHERERS: dict[str, Callable[[Snapshot, DiskReader], object]] = {
    "earlier audits": gather_past_audits,
    "config files": gather_config_files,
    "confirmations": gather_confirmations,
    "the repository": gather_repository,
    "finished work": gather_milestones,
    "earlier texts": gather_earlier_texts,
    "missing files": gather_missing_files,
    "earlier copies": gather_shrinkage,
    "passwords in tests": gather_passwords_in_tests,
    "store owners": gather_store_owners,
    "transcripts": gather_usage,
}
