"""Where Claude Code keeps a project's auto memory, which projects own such a folder, and what its transcripts read.

A folder's name cannot be decoded, so candidates are encoded and compared. Of a transcript, only paths and
session ids are kept, never any text.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, BinaryIO

from memtend_engine.disk.cache import load_cached, save_cached
from memtend_engine.disk.git.run import Git, GitFailed, names
from memtend_engine.disk.reader import DiskReader, read_file
from memtend_engine.errors import Refusal
from memtend_engine.harnesses.claude_code import (
    LOCAL_SETTINGS,
    SHARED_SETTINGS,
    SLUG_LIMIT,
    chosen_memory_folder,
    config_folder,
    project_slugs,
)
from memtend_engine.memo import lazy
from memtend_engine.model import Project, is_within
from memtend_engine.model.evidence import Owners
from memtend_engine.text.encoding import json_object

_LONGEST_RECORD = 1 << 20
_HEAD_RECORDS = 40
_CACHE = ("transcripts", "1")


def transcripts_in(folder: str, reader: DiskReader, *, subagents: bool = False) -> Iterator[str]:
    """Not watched: a live session appends all the time, and that is no reason to scan again."""
    for entry in reader.entries(folder, watch=False):
        if not entry.is_folder and entry.name.endswith(".jsonl"):
            yield f"{folder}/{entry.name}"
        elif subagents and entry.is_folder:
            yield from transcripts_in(f"{folder}/{entry.name}/subagents", reader)


def _open(path: str) -> BinaryIO:
    if not os.path.isfile(path):
        raise OSError(f"{path} is not a regular file")
    return open(path, "rb", buffering=1 << 18)


def _lines(file: BinaryIO) -> Iterator[bytes]:
    """An overlong record comes in pieces, none of which parses."""
    return iter(lambda: file.readline(_LONGEST_RECORD), b"")


def _folder(value: object) -> str | None:
    return os.path.normpath(value) if isinstance(value, str) and value[:1] == "/" and "\0" not in value else None


def started_in(path: str) -> str | None:
    """The folder in which a session began."""
    with suppress(OSError), _open(path) as file:
        for _, line in zip(range(_HEAD_RECORDS), _lines(file), strict=False):
            if b'"cwd"' in line and (folder := _folder(json_object(line).get("cwd"))):
                return folder
    return None


def prompted_in(history: str) -> set[str]:
    """The folders in the prompt history, which outlives the transcripts."""
    with suppress(OSError), _open(history) as file:
        return {folder for line in _lines(file) if (folder := _folder(json_object(line).get("project")))}
    return set()


def sessions_by_file(transcripts: list[str], cache_folder: str) -> dict[str, set[str]]:
    """For each Markdown file, the sessions that read it. A transcript that grew is read from where it was left."""
    cached = load_cached(cache_folder, *_CACHE) or {}
    fresh = {}
    for path in transcripts:
        with suppress(OSError):
            fresh[path] = _reads(path, cached.get(path))
    if fresh != cached:
        save_cached(cache_folder, *_CACHE, fresh)
    sessions: dict[str, set[str]] = {}
    for known in fresh.values():
        for session, file in known["reads"]:
            sessions.setdefault(file, set()).add(session)
    return sessions


def _reads(path: str, known: dict[str, Any] | None) -> dict[str, Any]:
    status = os.stat(path)
    stamp = [status.st_ino, status.st_size, status.st_mtime_ns]
    if known and known["stamp"] == stamp:
        return known
    if not known or known["stamp"][0] != status.st_ino or known["stamp"][1] >= status.st_size:
        known = {"offset": 0, "reads": []}
    reads = {tuple(read) for read in known["reads"]}
    *_, session, holder, name = path.split("/")
    own_session = session if holder == "subagents" else name.removesuffix(".jsonl")
    line = b"\n"
    with _open(path) as file:
        file.seek(known["offset"])
        for line in _lines(file):
            if b'"Read"' in line and b'.md"' in line:
                reads.update(_read_calls(json_object(line), own_session))
        # A record that is still being written is read again next time.
        offset = file.tell() - (0 if line.endswith(b"\n") else len(line))
    return {"stamp": stamp, "offset": offset, "reads": sorted(map(list, reads))}


def _read_calls(record: dict[str, Any], own_session: str) -> Iterator[tuple[str, str]]:
    message, session = record.get("message"), record.get("sessionId")
    content = message.get("content") if isinstance(message, dict) else None
    for part in content if isinstance(content, list) else ():
        match part:
            case {"type": "tool_use", "name": "Read", "input": {"file_path": str(file)}} if file.endswith(".md"):
                if path := _folder(os.path.join(_folder(record.get("cwd")) or "", file)):
                    yield session if isinstance(session, str) else own_session, path


def auto_memory_folder(project: Project, reader: DiskReader) -> str:
    """The folder in use, or the one that would be."""
    config = os.path.realpath(config_folder(project))
    if chosen := _chosen_by_project(project, reader) or _chosen_in(f"{config}/settings.json", project, reader):
        return chosen
    projects = os.path.join(config, "projects")
    name = project.environment.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    slugs = [name] if name and "CLAUDE_CONFIG_DIR" in project.environment else project_slugs(project.main_root)
    if len(slugs[0]) > SLUG_LIMIT:
        # The rest of a long name is a hash that differs between runtimes.
        prefixes = tuple(f"{slug[:SLUG_LIMIT]}-" for slug in slugs)
        slugs = [e.name for e in reader.entries(projects) if e.name.startswith(prefixes)] or [slugs[0][:SLUG_LIMIT]]
    folders = [os.path.join(projects, slug, "memory") for slug in slugs]
    return next((folder for folder in folders if reader.watch(folder)), folders[0])


def _chosen_in(path: str, project: Project, reader: DiskReader) -> str | None:
    return chosen_memory_folder(project, json_object(reader.small_file(path) or b""))


def _chosen_by_project(project: Project, reader: DiskReader) -> str | None:
    """A clone could aim the setting anywhere, so only a file that did not come with it may leave the project."""
    main = replace(project, root=project.main_root)
    for holder, name in ((main, LOCAL_SETTINGS), (project, LOCAL_SETTINGS), (project, SHARED_SETTINGS)):
        if folder := _chosen_in(f"{holder.root}/{name}", project, reader):
            is_inside = is_within(reader.real_folder(folder), project.root)
            return folder if is_inside or (name == LOCAL_SETTINGS and _is_untracked(holder, name)) else None
    return None


def _is_untracked(project: Project, name: str) -> bool:
    """Git must say so itself: a file behind a symlink or in a submodule is not tracked under this name either."""
    path = f"{project.root}/{name}"
    if project.in_git and os.path.realpath(path) == path:
        with suppress(GitFailed):
            return names(Git(project).ask("ls-files", "-z", "--others", "--", name)) == [name]
    return False


_MOST_TRANSCRIPTS = 200
_LARGEST_REGISTRY = 50_000_000


def projects_folder(project: Project) -> str:
    return os.path.join(os.path.realpath(config_folder(project)), "projects")


def store_folder(path: str, project: Project) -> str:
    """The store that a user means by its folder, or by the one around it that holds the transcripts."""
    folder = os.path.realpath(path)
    if os.path.dirname(folder) == projects_folder(project):
        folder += "/memory"
    if not os.path.isdir(folder):
        raise Refusal(f"{folder} is not a folder")
    return folder


def _encodes_to(folder: str, name: str) -> bool:
    slugs = project_slugs(folder)
    return any(slug == name or (len(slug) > SLUG_LIMIT and name.startswith(slug[:SLUG_LIMIT])) for slug in slugs)


def _and_parents(folder: str) -> Iterator[str]:
    while folder.strip("/"):
        yield folder
        folder = os.path.dirname(folder)


class Records:
    """What Claude Code has recorded about where it ran."""

    def __init__(self, project: Project, reader: DiskReader) -> None:
        self._project, self._reader = project, reader
        self.top = projects_folder(project)

    def names(self) -> list[str]:
        return [entry.name for entry in self._reader.entries(self.top, watch=False) if entry.is_folder]

    def store(self, name: str) -> str:
        return f"{self.top}/{name}/memory"

    def has_memory(self, name: str) -> bool:
        return any(path.endswith(".md") for path, _ in self._reader.walk(self.store(name)))

    def started(self, name: str) -> set[str]:
        transcripts = list(transcripts_in(f"{self.top}/{name}", self._reader))[:_MOST_TRANSCRIPTS]
        return set(filter(None, map(started_in, transcripts)))

    @lazy
    def listed(self) -> set[str]:
        """The folders in the prompt history and in the list of projects."""
        config = os.path.dirname(self.top)
        folders = prompted_in(f"{config}/history.jsonl")
        for holder in (config, self._project.home):
            try:
                known = json.loads(read_file(f"{holder}/.claude.json", _LARGEST_REGISTRY)[0])["projects"].keys()
            except (ValueError, RecursionError, TypeError, KeyError, AttributeError):
                continue
            folders.update(folder for folder in known if folder.startswith("/") and "\0" not in folder)
        return folders

    @lazy
    def _listed_and_parents(self) -> set[str]:
        return {parent for folder in self.listed for parent in _and_parents(folder)}

    def owners(self, name: str, known: str | None = None) -> Owners:
        """`known` is a project already known to use the store, which spares the slower sources."""
        started = self.started(name)
        candidates = {parent for folder in started for parent in _and_parents(folder)}
        candidates |= {known} if known else self._listed_and_parents
        claims = {folder for folder in candidates if _encodes_to(folder, name)}
        is_named = not name.startswith("-")
        if is_named:
            return Owners(tuple(sorted(filter(os.path.isdir, started))[:1]), (), is_named)
        living = {os.path.realpath(folder) for folder in claims if os.path.isdir(folder)}
        gone = sorted(folder for folder in claims if not os.path.isdir(folder))
        return Owners(tuple(sorted(living or self._on_disk("", name))), tuple(gone))

    def _on_disk(self, folder: str, name: str) -> Iterator[str]:
        """Existing folders that encode to `name`, entering only those whose encoding begins it."""
        for entry in self._reader.entries(folder or "/", watch=False):
            path = f"{folder}/{entry.name}"
            if not entry.is_folder or entry.is_link:
                continue
            if _encodes_to(path, name):
                yield path
            elif any(name.startswith(f"{slug}-") for slug in project_slugs(path)):
                yield from self._on_disk(path, name)
