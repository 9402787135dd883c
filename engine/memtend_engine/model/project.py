"""Where we are: the project, the user's folders around it, and arithmetic on paths, which are plain strings."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def relative(path: str, folder: str) -> str:
    """Relative to `folder` when under it, else unchanged."""
    if path == folder:
        return "."
    return path.removeprefix(folder.rstrip("/") + "/")


def joined(folder: str, path: str) -> str:
    if "/" not in path and path not in ("", ".", ".."):
        return f"{folder.rstrip('/')}/{path}"
    return os.path.normpath(os.path.join(folder, path))


def path_from(folder: str, path: str) -> str:
    """How a file in `folder` refers to `path`, with `..` where needed."""
    return os.path.relpath(path, folder)


@dataclass(frozen=True)
class Project:
    """`main_root` differs from `root` in a linked worktree. `focus` narrows reports to a store or file."""

    root: str
    main_root: str
    cwd: str
    home: str
    in_git: bool
    state_folder: str
    cache_folder: str
    focus: str | None = None
    environment: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)

    @property
    def name(self) -> str:
        return self.root.rpartition("/")[2] or "/"

    def folder_from(self, variable: str, default: str) -> str:
        """The folder that an environment variable names, else `default` under the home folder."""
        value = self.environment.get(variable) or default
        return joined(self.home, value.removeprefix("~/"))

    def short(self, path: str) -> str:
        """A path as people write it: from the project's root, else from `~`."""
        if is_within(path, self.root):
            return relative(path, self.root)
        return f"~/{relative(path, self.home)}" if is_within(path, self.home) else path


class Site(NamedTuple):
    """`owner` is the project folder that its stores belong to, or once did."""

    project: Project
    owner: str | None
    is_orphaned: bool = False

    @property
    def is_project(self) -> bool:
        return self.project.focus is None

    @property
    def name(self) -> str:
        project = self.project
        if self.owner == project.home:
            return "~"
        if self.owner:
            return self.owner.rpartition("/")[2] or "/"
        return project.root.split("/")[-2] if self.is_orphaned else self.place

    @property
    def place(self) -> str:
        root, home = self.project.root, self.project.home
        return f"~{root[len(home) :]}" if f"{root}/".startswith(f"{home}/") else root
