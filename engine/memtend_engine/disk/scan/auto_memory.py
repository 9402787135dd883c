"""Where Claude Code keeps a project's auto memory, and which projects own such a folder.

A folder's name cannot be decoded, so candidates are encoded and compared.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from memtend_engine.disk.git.run import Git, GitFailed, names
from memtend_engine.disk.reader import DiskReader, read_file
from memtend_engine.disk.scan.transcripts import prompted_in, started_in, transcripts_in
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
