"""Where Claude Code keeps a project's auto memory."""

import json
import os

from memtend_engine.disk.reader import Reader
from memtend_engine.harnesses.claude_code import SLUG_LIMIT, config_folder, project_slugs
from memtend_engine.model.project import Project


def auto_memory_folder(project: Project, reader: Reader) -> str:
    """The folder in use, or the one that would be."""
    config = os.path.realpath(config_folder(project))
    if chosen := _chosen_folder(project, reader, config):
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


def _chosen_folder(project: Project, reader: Reader, config: str) -> str | None:
    """The user's own setting. A project's is not taken, since a clone could aim it anywhere."""
    try:
        settings = json.loads(reader.small_file(os.path.join(config, "settings.json")) or b"{}")
    except (ValueError, RecursionError):
        return None
    folder = settings.get("autoMemoryDirectory") if isinstance(settings, dict) else None
    if not isinstance(folder, str) or not folder.startswith(("/", "~/")) or "\0" in folder:
        return None
    return os.path.normpath(os.path.join(project.home, folder.removeprefix("~/")))
