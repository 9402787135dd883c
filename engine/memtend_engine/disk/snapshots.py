"""Disk to snapshot."""

import json
import os
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from memtend_engine.disk.cache import KeptAnswers
from memtend_engine.disk.reader import DiskReader, read_file
from memtend_engine.disk.scan.discover import Member, discover
from memtend_engine.disk.scan.instructions import LiveFiles, nested_instructions
from memtend_engine.disk.state.files import dismissals_path
from memtend_engine.disk.state.reviewed_files import load_mark, mark_path
from memtend_engine.errors import Refusal
from memtend_engine.harnesses import all_harnesses
from memtend_engine.harnesses.misnamed import misnamed_files
from memtend_engine.instructions.load import starts
from memtend_engine.model import Document, Progress, Project, Role, Settings, Snapshot, joined
from memtend_engine.model.dismissals import Dismissals
from memtend_engine.model.document import with_known_secrets
from memtend_engine.model.evidence import Reviewed, Symlinks
from memtend_engine.model.harness import Surroundings
from memtend_engine.model.settings import SETTINGS_NAME, parse_settings
from memtend_engine.reading.origin import InstalledSkills
from memtend_engine.store.resolving import candidate_paths, references
from memtend_engine.text.encoding import NotText, decode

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


def gather_symlinks(snapshot: Snapshot, _: DiskReader) -> Symlinks | None:
    targets = {}
    for alias in snapshot.aliases:
        with suppress(OSError):  # an alias may also lie behind a folder's symlink
            targets[alias] = os.readlink(alias)
    folders = {joined(snapshot.project.root, folder) for harness in all_harnesses() for folder in harness.skills}
    linked = {folder: real for folder in folders if (real := os.path.realpath(folder)) != folder}
    return Symlinks(targets, linked) if targets or linked else None


MAX_FILES = 100_000
_PROGRESS_EVERY = 500


def read_snapshot(
    project: Project, reader: DiskReader, progress: Progress | None = None, answers: KeptAnswers | None = None
) -> Snapshot:
    """The files, with only the evidence that is quick to gather."""
    settings = _settings(project, reader)
    found = discover(project, settings, reader)
    if len(found.members) > MAX_FILES:
        [(store, count)] = Counter(member.store for member in found.members).most_common(1)
        raise Refusal(f"{store.path} has {count:,} files; a project's limit is {MAX_FILES:,}")
    documents, aliases = _documents(found.members, reader, progress)
    if answers is not None:
        answers.supply(documents.values())
    documents |= {document.path: document for document in with_known_secrets(documents.values())}
    dismissals = dismissals_path(project)
    snapshot = Snapshot(
        project=project,
        settings=settings,
        now=time.time(),
        stores=tuple(found.stores),
        documents=documents,
        dismissals=Dismissals(dismissals, reader.small_file(dismissals)),
        aliases=aliases,
        present=frozenset(_present(project, documents, reader)),
        searched=tuple(found.searched),
        complete=False,
    )
    quick = (gather_last_review, gather_installed_skills, gather_symlinks, gather_surroundings)
    return _with(snapshot, [gather(snapshot, reader) for gather in quick])


def _with(snapshot: Snapshot, evidence: Sequence[object]) -> Snapshot:
    found = {type(value): value for value in evidence if value is not None}
    return replace(snapshot, gathered={**snapshot.gathered, **found})


def _settings(project: Project, reader: DiskReader) -> Settings:
    path = joined(project.root, SETTINGS_NAME)
    if not reader.watch(path):
        return Settings()
    raw, _, error = read_file(path)
    try:
        if error:
            raise NotText(error)
        return parse_settings(decode(raw), path)
    except NotText as fault:
        raise Refusal(f"{path} cannot be read: {fault}") from None


def _documents(
    members: list[Member], reader: DiskReader, progress: Progress | None
) -> tuple[dict[str, Document], dict[str, str]]:
    """One document for each real file, under its own name rather than a symlink's."""
    by_real: dict[str, Document] = {}
    read = []
    for done, member in enumerate(members):
        if progress and done % _PROGRESS_EVERY == 0:
            progress("Reading files", done, len(members))
        document = reader.document(*member)
        read.append(document)
        if by_real.setdefault(document.real, document).link and not document.link:
            by_real[document.real] = document
    aliases = {d.path: by_real[d.real].path for d in read if by_real[d.real] is not d}
    aliases.update({real: d.path for real, d in by_real.items() if real != d.path})
    return {document.path: document for document in by_real.values()}, aliases


def _present(project: Project, documents: dict[str, Document], reader: DiskReader) -> Iterable[str]:
    for document in documents.values():
        if "](" not in document.text:
            continue
        for link in references(document):
            if link.kind != "markdown":
                continue
            for path in candidate_paths(project, document, link):
                if path in documents:
                    break
                if os.path.exists(path):
                    yield path
                    break


def gather_last_review(snapshot: Snapshot, reader: DiskReader) -> Reviewed | None:
    """The findings that stood at the last review."""
    return load_mark(snapshot.project) if reader.watch(mark_path(snapshot.project)) else None


def gather_surroundings(snapshot: Snapshot, reader: DiskReader) -> Surroundings:
    """The files that harnesses load or consult, beyond the project's own stores."""
    files = LiveFiles(snapshot.project, reader, snapshot.find)
    root, nested = snapshot.project.root, nested_instructions(snapshot.project, reader)
    marked = frozenset(h.name for h in all_harnesses() if any(reader.glob(root, mark) for mark in h.marks))
    misnamed = tuple(misnamed_files(root, files)) if root != snapshot.project.home else ()
    seen = Surroundings(files.system_root, files.documents, frozenset(), files.listings, nested, marked, misnamed)
    so_far = _with(snapshot, [seen])
    for harness in all_harnesses():
        for start in starts(so_far, harness, files):
            list(harness.load(start))
    folders = {h.name: os.path.dirname(path) for h in all_harnesses() for path in h.personal(snapshot.project)[:1]}
    installed = frozenset(name for name, folder in folders.items() if os.path.isdir(folder))
    return seen._replace(missing=frozenset(files.missing), installed=installed)
