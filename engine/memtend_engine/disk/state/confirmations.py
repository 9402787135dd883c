"""Session confirmations, in our own state: a hook must not dirty the repository or the undo history."""

import json
import os
from dataclasses import replace

from memtend_engine.disk.reader import read_file
from memtend_engine.disk.state.files import project_state, write_lock, write_private
from memtend_engine.errors import Refusal
from memtend_engine.model.document import Document
from memtend_engine.model.evidence import confirmation_key
from memtend_engine.model.project import Project
from memtend_engine.model.snapshot import Snapshot

FORMAT_VERSION = 1
_MOST_SESSIONS = 50
_LARGEST = 100_000_000
_LONGEST_ID = 200


def confirmations_path(project: Project) -> str:
    """Shared by a repository's worktrees, as its auto memory is."""
    return os.path.join(project_state(replace(project, root=project.main_root)), "confirmations.json")


def read_confirmations(path: str) -> dict[str, dict[str, str]]:
    if not os.path.lexists(path):
        return {}
    try:
        stored = json.loads(read_file(path, _LARGEST)[0])
        if stored["version"] != FORMAT_VERSION:
            raise Refusal(f"{path} is not in version {FORMAT_VERSION} of the format; upgrade memtend")
        return {key: {s: str(day) for s, day in sessions.items()} for key, sessions in stored["sessions"].items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise Refusal(f"{path} is damaged; remove it to start counting sessions afresh") from None


def record_confirmation(project: Project, key: str, session: str, day: str) -> bool:
    """Returns whether the session is new to this key."""
    path = confirmations_path(project)
    with write_lock(project):
        stored = read_confirmations(path)
        sessions = stored.get(key, {})
        if session in sessions:
            return False
        stored[key] = dict([*sessions.items(), (session, day)][-_MOST_SESSIONS:])
        try:
            write_private(path, json.dumps({"version": FORMAT_VERSION, "sessions": stored}).encode())
        except OSError as error:
            raise Refusal(f"The confirmation cannot be kept in {path}: {error.strerror}") from None
    return True


def confirm_in_session(snapshot: Snapshot, document: Document, pattern: str, session: str) -> bool:
    """`pattern` is empty for a whole memory. Returns whether this session had not confirmed it before."""
    if not 0 < len(session.strip()) <= _LONGEST_ID:
        raise Refusal(f"A session's id has 1 to {_LONGEST_ID} characters")
    key = confirmation_key(snapshot.project.short(document.path), pattern)
    return record_confirmation(snapshot.project, key, session.strip(), snapshot.today.isoformat())
