"""What sessions have left behind: which memories they read, and which they confirmed."""

import os
from dataclasses import replace
from typing import Any

from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.auto_memory import projects_folder, sessions_by_file, transcripts_in
from memtend_engine.disk.state.files import StateFile, project_cache, project_state, write_lock
from memtend_engine.errors import Refusal
from memtend_engine.harnesses.claude_code import SLUG_LIMIT, project_slugs
from memtend_engine.model import Document, Project, Snapshot
from memtend_engine.model.evidence import Confirmations, Usage, confirmation_key
from memtend_engine.text.words import digest

FORMAT_VERSION = 2
_IN_WORDS = 1
"""The version whose keys were the text itself, and not its digest."""
_MOST_SESSIONS = 50
_LONGEST_ID = 200


def confirmations_file(project: Project) -> StateFile:
    """Shared by a repository's worktrees, as its auto memory is."""
    path = os.path.join(project_state(replace(project, root=project.main_root)), "confirmations.json")
    return StateFile(path, FORMAT_VERSION, "remove it to start counting sessions afresh", older=(_IN_WORDS,))


def read_confirmations(project: Project) -> dict[str, dict[str, str]]:
    def parse(stored: dict[str, Any]) -> dict[str, dict[str, str]]:
        key_of = digest if stored["version"] == _IN_WORDS else str
        return {key_of(key): {s: str(day) for s, day in days.items()} for key, days in stored["sessions"].items()}

    return confirmations_file(project).load(parse) or {}


def holds_words(project: Project) -> bool:
    return bool(confirmations_file(project).load(lambda stored: stored["version"] == _IN_WORDS))


def save_confirmations(project: Project, sessions: dict[str, dict[str, str]]) -> None:
    confirmations_file(project).save({"sessions": sessions})


def confirm_in_session(snapshot: Snapshot, document: Document, pattern: str, session: str) -> bool:
    """`pattern` is empty for a whole memory. Returns whether this session had not confirmed it before."""
    if not 0 < len(session.strip()) <= _LONGEST_ID:
        raise Refusal(f"A session's id has 1 to {_LONGEST_ID} characters")
    project, session = snapshot.project, session.strip()
    key = confirmation_key(project.short(document.path), pattern)
    with write_lock(project):
        stored = read_confirmations(project)
        sessions = stored.get(key, {})
        if session in sessions:
            return False
        stored[key] = dict([*sessions.items(), (session, snapshot.today.isoformat())][-_MOST_SESSIONS:])
        save_confirmations(project, stored)
    return True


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
