"""The hook and MCP files of a workspace, and the files that a new rule could be for."""

import re
from contextlib import suppress
from typing import NamedTuple

from memtend_engine.disk.git.checkout import checkout_of
from memtend_engine.disk.git.run import GitFailed
from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.locate import working_folders
from memtend_engine.harnesses.names import RULES_FOLDER, SHARED_SKILLS, SKILLS_FOLDER
from memtend_engine.model import Snapshot, joined

PAGES, UNPUBLISHED_PAGES = "docs", ".agents/docs"
_SITE_SETTINGS = (
    rf"(?:{PAGES}/)?(?:_config\.yml|mkdocs\.ya?ml|docusaurus\.config\.\w+)"
    rf"|{PAGES}/(?:CNAME|\.nojekyll|conf\.py|book\.toml|docs\.json|\.v(?:ite|ue)press)"
)


class ProjectFiles(NamedTuple):
    files: list[str]
    """From the project's root."""
    ignored: list[str]
    """Of the folders that a section may move to, those that git ignores."""

    @property
    def site(self) -> str | None:
        """The file which shows that docs/ is the source of a website."""
        return next(filter(re.compile(_SITE_SETTINGS).fullmatch, self.files), None)


def gather_project_files(snapshot: Snapshot, reader: DiskReader) -> ProjectFiles:
    project = snapshot.project
    folders = (PAGES, UNPUBLISHED_PAGES)
    pages = [f"{f}/{entry.name}" for f in folders for entry in reader.entries(joined(project.root, f), watch=False)]
    if project.in_git:
        with suppress(GitFailed):
            checkout = checkout_of(snapshot)
            homes = [f"{folder}/" for folder in (*folders, RULES_FOLDER, SKILLS_FOLDER, SHARED_SKILLS)]
            return ProjectFiles([*checkout.files, *pages], sorted(checkout.git.ignored(homes)))
    found = (project.short(f"{folder}/{name}") for folder, names in working_folders(project, reader) for name in names)
    return ProjectFiles(sorted({*found, *pages}), [])


class ConfigFiles(NamedTuple):
    paths: tuple[str, ...]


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


def setting_in(text: str) -> str | None:
    """`hook` or `mcp`, where the text speaks of one."""
    match = re.search(r"(?i)(?<![a-z])(hook|mcp)s?(?![a-z])", text)
    return match[1].lower() if match else None
