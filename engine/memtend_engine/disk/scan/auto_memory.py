"""Where Claude Code keeps a project's auto memory."""

import os
from contextlib import suppress
from dataclasses import replace

from memtend_engine.disk.git.run import Git, GitFailed, names
from memtend_engine.disk.reader import DiskReader
from memtend_engine.harnesses.claude_code import (
    LOCAL_SETTINGS,
    SHARED_SETTINGS,
    SLUG_LIMIT,
    chosen_memory_folder,
    config_folder,
    project_slugs,
)
from memtend_engine.model import Project, is_within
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
