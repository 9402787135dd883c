"""Which skills an installer manages, by the marks that installers leave."""

import json
import os

from memtend_engine.disk.reader import DiskReader
from memtend_engine.model import Role, Snapshot, joined
from memtend_engine.reading.origin import InstalledSkills

_LOCK_FILES = ("skills-lock.json", ".agents/.skill-lock.json", ".clawhub/lock.json", ".clawdhub/lock.json")
_RECEIPTS = (".clawhub/origin.json", ".clawdhub/origin.json", ".openskills.json", ".git")


def gather_installed_skills(snapshot: Snapshot, reader: DiskReader) -> InstalledSkills | None:
    folders = sorted({skill.folder for skill in snapshot.with_role(Role.SKILL)} - {snapshot.project.root})
    if not folders:
        return None
    locked = {name for file in _LOCK_FILES for name in _locked(reader.small_file(joined(snapshot.project.root, file)))}
    installed = [
        folder
        for folder in folders
        if os.path.basename(folder) in locked or any(os.path.lexists(f"{folder}/{name}") for name in _RECEIPTS)
    ]
    return InstalledSkills(tuple(installed)) if installed else None


def _locked(raw: bytes | None) -> list[str]:
    """A skill that was installed from a local folder is the owner's own."""
    try:
        lock = json.loads(raw or b"{}")
    except (ValueError, RecursionError):
        return []  # the installer's file, so not ours to report
    skills = lock.get("skills") if isinstance(lock, dict) else None
    if not isinstance(skills, dict):
        return []
    return [name for name, entry in skills.items() if not isinstance(entry, dict) or entry.get("sourceType") != "local"]
