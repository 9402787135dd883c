"""One place on the machine to open: a project, or a store that stands alone."""

from typing import NamedTuple

from memtend_engine.model.project import Project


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
