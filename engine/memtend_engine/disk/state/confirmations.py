"""Session confirmations, in our own state: a hook must not dirty the repository or the undo history."""

import os
from dataclasses import replace
from typing import Any

from memtend_engine.disk.state.files import StateFile, project_state, write_lock
from memtend_engine.errors import Refusal
from memtend_engine.model import Document, Project, Snapshot
from memtend_engine.model.evidence import confirmation_key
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


def record_confirmation(project: Project, key: str, session: str, day: str) -> bool:
    """Returns whether the session is new to this key."""
    with write_lock(project):
        stored = read_confirmations(project)
        sessions = stored.get(key, {})
        if session in sessions:
            return False
        stored[key] = dict([*sessions.items(), (session, day)][-_MOST_SESSIONS:])
        save_confirmations(project, stored)
    return True


def confirm_in_session(snapshot: Snapshot, document: Document, pattern: str, session: str) -> bool:
    """`pattern` is empty for a whole memory. Returns whether this session had not confirmed it before."""
    if not 0 < len(session.strip()) <= _LONGEST_ID:
        raise Refusal(f"A session's id has 1 to {_LONGEST_ID} characters")
    key = confirmation_key(snapshot.project.short(document.path), pattern)
    return record_confirmation(snapshot.project, key, session.strip(), snapshot.today.isoformat())
