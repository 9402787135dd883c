"""Finding instructions and skills: by the harnesses' patterns, by imports, and at the settings' destinations."""

import os
from collections.abc import Callable, Collection, Iterator
from functools import cache

from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.locate import working_folders
from memtend_engine.harnesses import DEFAULT_HARNESS, all_harnesses, harness_named
from memtend_engine.harnesses.misnamed import misnamed_files
from memtend_engine.harnesses.names import SKILL_MD
from memtend_engine.instructions.load import working_folder
from memtend_engine.model import Document, Project, Role, Settings, Store, StoreKind, is_within, joined
from memtend_engine.model.harness import Start
from memtend_engine.model.load import Loaded


def system_root(project: Project) -> str:
    """A home in the temporary folder, such as the demo's, is a machine of its own."""
    temporary = {os.path.realpath(folder) for folder in (project.environment.get("TMPDIR") or "/tmp", "/tmp")}
    return project.home if any(is_within(project.home, folder) for folder in temporary) else "/"


class LiveFiles:
    def __init__(
        self, project: Project, reader: DiskReader, known: Callable[[str], Document | None] = lambda _: None
    ) -> None:
        self.system_root = system_root(project)
        self.documents: dict[str, Document] = {}
        self.missing: set[str] = set()
        self.listings: dict[tuple[str, str], list[str]] = {}
        self._reader, self._known = reader, known
        self._store = Store(project.root, StoreKind.INSTRUCTIONS, "instructions")

    def read(self, path: str) -> Document | None:
        if document := self._known(path):
            self.missing.add(path)
            return document
        if path not in self.documents and path not in self.missing and not os.path.isdir(path):
            if self._reader.watch(path):
                self.documents[path] = self._reader.document(path, Role.INSTRUCTIONS, self._store)
            else:
                self.missing.add(path)
        return self.documents.get(path)

    def is_missing(self, path: str) -> bool:
        return path in self.missing

    def glob(self, folder: str, pattern: str) -> list[str]:
        if (folder, pattern) not in self.listings:
            self.listings[folder, pattern] = sorted(self._reader.glob(folder, pattern))
        return self.listings[folder, pattern]


_MOST_NESTED = 400


def nested_instructions(project: Project, reader: DiskReader) -> tuple[str, ...]:
    """The harnesses' files and folders in the project's subfolders, nearest first."""
    wanted = {name for harness in all_harnesses() for name in harness.nested}
    below = (item for item in working_folders(project, reader) if item[0] != project.root)
    paths = [f"{folder}/{name}" for folder, names in below for name in sorted(names & wanted)]
    return tuple(paths[:_MOST_NESTED])


def harness_files(folder: str, reader: DiskReader, only: str | None = None) -> Iterator[tuple[str, Role]]:
    """What the harnesses' patterns name in `folder`, or in the one entry of it that is called `only`."""
    wanted = (item for item in _patterns().items() if only in (None, item[0].partition("/")[0]))
    # The later pattern is the narrower: Cline keeps its skills among its rules.
    found = {path: role for pattern, role in wanted for path in reader.glob(folder, pattern)}
    return ((path, role) for path, role in found.items() if not os.path.isdir(path))


@cache
def _patterns() -> dict[str, Role]:
    every = all_harnesses()
    on_request = [*(f"{f}/*/{SKILL_MD}" for h in every for f in h.skills), *(p for h in every for p in h.prompts)]
    return {
        **dict.fromkeys((pattern for harness in every for pattern in harness.instructions), Role.INSTRUCTIONS),
        **dict.fromkeys((*on_request, SKILL_MD), Role.SKILL),
        "automations/*.md": Role.AUTOMATION,
    }


def other_instructions(project: Project, settings: Settings, reader: DiskReader) -> Iterator[tuple[str, Role]]:
    """Those in subfolders, those that an import or a harness's settings bring in, and those with a wrong name."""
    if project.root == project.home:
        return
    files, nested = LiveFiles(project, reader), nested_instructions(project, reader)
    for folder, name in map(os.path.split, nested):
        yield from harness_files(folder, reader, name)
    for harness in all_harnesses():
        for folder in dict.fromkeys([project.root, working_folder(project)]):
            for step in harness.load(Start(project, settings, (), files, folder, nested)):
                if isinstance(step, Loaded) and _is_instructions(project, step):
                    yield step.path, _role(step.path)
    yield from ((found.path, _role(found.right)) for found in misnamed_files(project.root, files))


def _is_instructions(project: Project, loaded: Loaded) -> bool:
    is_inside = is_within(loaded.path, project.root) and is_within(loaded.document.real, project.root)
    return is_inside and loaded.path.endswith(".md") and bool(loaded.fault or not loaded.never_loads)


def _role(path: str) -> Role:
    return Role.SKILL if path.endswith(f"/{SKILL_MD}") else Role.INSTRUCTIONS


def inherited_instructions(
    project: Project, settings: Settings, reader: DiskReader, own: Collection[str]
) -> Iterator[str]:
    """What Claude Code loads from above the project, unless one of its `own` files is a symlink to that."""
    start = Start(project, settings, (), LiveFiles(project, reader), project.root)
    linked = set(map(os.path.realpath, own))
    for step in harness_named(DEFAULT_HARNESS).load(start):
        if (
            isinstance(step, Loaded)
            and not (step.when or step.is_excerpt or step.document.problem)
            and step.path.endswith(".md")
        ):
            real = step.document.real
            if real not in linked and not is_within(step.path, project.root) and not is_within(real, project.root):
                yield step.path


_ROLES: dict[str, Role] = {
    "workflow": Role.SKILL,
    "schedule": Role.AUTOMATION,
    "preference": Role.INSTRUCTIONS,
    "project-instruction": Role.INSTRUCTIONS,
}


def routed_files(
    project: Project, settings: Settings, reader: DiskReader, instructions: Store
) -> Iterator[tuple[str, Role, Store]]:
    for case, route in settings.routes.items():
        role, place = _ROLES.get(case, Role.PAGE), joined(project.root, route)
        folder, pattern = os.path.split(place) if place.endswith(".md") else (place, "*.md")
        if role is Role.SKILL and folder == place:
            pattern = f"*/{SKILL_MD}"
        if is_within(reader.real_folder(folder), project.root):
            store = Store(folder, StoreKind.WIKI, project.short(folder)) if role is Role.PAGE else instructions
            yield from ((path, role, store) for path in reader.glob(folder, pattern) if not os.path.isdir(path))
