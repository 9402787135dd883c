"""Files that no harness's patterns name: imported and nested instructions, and the settings' destinations."""

import os
from collections.abc import Collection, Iterator

from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.folders import project_folders
from memtend_engine.disk.scan.live_files import LiveFiles
from memtend_engine.features.routing.filing import Case
from memtend_engine.harnesses import DEFAULT_HARNESS, all_harnesses, harness_named
from memtend_engine.harnesses.imports import import_path, imports_in
from memtend_engine.instructions.load import working_folder
from memtend_engine.model import Document, Project, Role, Settings, Store, StoreKind, is_within, joined
from memtend_engine.model.harness import Start
from memtend_engine.model.load import Loaded
from memtend_engine.store.resolver import candidate_paths
from memtend_engine.text.words import fold

_MOST_NESTED = 60


def nested_instructions(project: Project, reader: DiskReader) -> tuple[str, ...]:
    wanted = {name for harness in all_harnesses() for name in harness.nested}
    below = (item for item in project_folders(project, reader) if "/." not in item[0].removeprefix(project.root))
    paths = [f"{folder}/{name}" for folder, names in below if folder != project.root for name in sorted(names & wanted)]
    return tuple(paths[:_MOST_NESTED])


def other_instructions(
    project: Project, settings: Settings, reader: DiskReader, kept: Collection[str]
) -> Iterator[str]:
    """Imports, those down to the working folder, any that is cut, and any that cites one of the `kept` files."""
    if project.root == project.home:
        return
    files, here, nested = LiveFiles(project, reader), working_folder(project), nested_instructions(project, reader)
    for harness in (harness for harness in all_harnesses() if harness.nested):
        below = (folder for folder, name in map(os.path.split, nested) if name in harness.nested)
        for folder in dict.fromkeys([here, *below]):
            steps = harness.load(Start(project, settings, (), files, folder))
            loaded = (step for step in steps if isinstance(step, Loaded) and not step.when)
            paths = (item.path for item in loaded if folder == here or item.cut)
            yield from (path for path in paths if path.endswith(".md") and is_within(path, project.root))
    documents = list(filter(None, map(files.read, nested)))
    stems = {fold(os.path.basename(path)[:-3]) for path in kept} if any("[[" in d.text for d in documents) else set()
    yield from (document.path for document in documents if _cites(project, document, kept, stems))


def inherited_instructions(
    project: Project, settings: Settings, reader: DiskReader, own: Collection[str]
) -> Iterator[str]:
    """What Claude Code loads from above the project, unless one of its `own` files is a symlink to that."""
    start = Start(project, settings, (), LiveFiles(project, reader), project.root)
    linked = set(map(os.path.realpath, own))
    for step in harness_named(DEFAULT_HARNESS).load(start):
        if isinstance(step, Loaded) and not step.when and not step.document.problem and step.path.endswith(".md"):
            real = step.document.real
            if real not in linked and not is_within(step.path, project.root) and not is_within(real, project.root):
                yield step.path


def _cites(project: Project, document: Document, paths: Collection[str], stems: set[str]) -> bool:
    for link in document.links:
        if link.kind != "markdown":
            if fold(link.target.rpartition("/")[2].removesuffix(".md")) in stems:
                return True
        elif any(path in paths for path in candidate_paths(project, document, link)):
            return True
    return any(import_path(project, document, written) in paths for written in imports_in(document))


_ROLES: dict[str, Role] = {
    Case.WORKFLOW: Role.SKILL,
    Case.SCHEDULE: Role.AUTOMATION,
    Case.PREFERENCE: Role.INSTRUCTIONS,
    Case.PROJECT: Role.INSTRUCTIONS,
}


def routed_files(
    project: Project, settings: Settings, reader: DiskReader, instructions: Store
) -> Iterator[tuple[str, Role, Store]]:
    for case, route in settings.routes.items():
        role, place = _ROLES.get(case, Role.PAGE), joined(project.root, route)
        folder, pattern = os.path.split(place) if place.endswith(".md") else (place, "*.md")
        if role is Role.SKILL and folder == place:
            pattern = "*/SKILL.md"
        if is_within(reader.real_folder(folder), project.root):
            store = Store(folder, StoreKind.WIKI, project.short(folder)) if role is Role.PAGE else instructions
            yield from ((path, role, store) for path in reader.glob(folder, pattern) if not os.path.isdir(path))
