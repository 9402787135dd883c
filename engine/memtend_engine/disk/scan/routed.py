"""The files at the destinations that a project's settings name."""

import os
from collections.abc import Iterator

from memtend_engine.disk.reader import Reader
from memtend_engine.features.routing.filing import Case
from memtend_engine.model.document import Role
from memtend_engine.model.paths import is_within, joined
from memtend_engine.model.project import Project
from memtend_engine.model.settings import Settings
from memtend_engine.model.store import Store, StoreKind

_ROLES: dict[str, Role] = {
    Case.WORKFLOW: Role.SKILL,
    Case.SCHEDULE: Role.AUTOMATION,
    Case.PREFERENCE: Role.INSTRUCTIONS,
    Case.PROJECT: Role.INSTRUCTIONS,
}


def routed_files(
    project: Project, settings: Settings, reader: Reader, instructions: Store
) -> Iterator[tuple[str, Role, Store]]:
    for case, route in settings.routes.items():
        role, place = _ROLES.get(case, Role.PAGE), joined(project.root, route)
        folder, pattern = os.path.split(place) if place.endswith(".md") else (place, "*.md")
        if role is Role.SKILL and folder == place:
            pattern = "*/SKILL.md"
        if is_within(reader.real_folder(folder), project.root):
            store = Store(folder, StoreKind.WIKI, project.short(folder)) if role is Role.PAGE else instructions
            yield from ((path, role, store) for path in reader.glob(folder, pattern) if not os.path.isdir(path))
