"""What each harness loads, worked out from a snapshot alone so that a preview can foresee it."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from memtend_engine.harnesses import DEFAULT_HARNESS, all_harnesses
from memtend_engine.instructions.audience import harnesses_in_use
from memtend_engine.instructions.index_load import index_load
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Project, Role, Snapshot, is_within
from memtend_engine.model.harness import Files, Harness, Start, Surroundings
from memtend_engine.model.load import BrokenImport, Loaded
from memtend_engine.text.index import LineKind
from memtend_engine.text.words import estimate_tokens, utf16_length

_MOST_STARTS = 60


class Load(NamedTuple):
    harness: Harness
    folder: str
    at_start: list[Loaded]
    later: list[Loaded]
    broken: list[BrokenImport]

    @property
    def tokens(self) -> int:
        return sum(estimate_tokens(item.text) for item in self.at_start)


class _SeenFiles:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._seen = snapshot.evidence(Surroundings) or Surroundings("/", {}, frozenset(), {}, ())
        self.system_root, self.nested = self._seen.system_root, self._seen.nested

    def read(self, path: str) -> Document | None:
        return self._snapshot.find(path) or self._seen.documents.get(path)

    def is_missing(self, path: str) -> bool:
        return path in self._seen.missing

    def glob(self, folder: str, pattern: str) -> list[str]:
        """What the scan listed, and any instructions that a plan adds."""
        name = pattern.removeprefix("**/")
        planned = (
            document.path
            for document in self._snapshot.with_role(Role.INSTRUCTIONS)
            if name != pattern and is_within(document.folder, folder) and fnmatchcase(document.file_name, name)
        )
        return sorted({*self._seen.listings.get((folder, pattern), ()), *planned})


def working_folder(project: Project) -> str:
    return project.cwd if is_within(project.cwd, project.root) else project.root


def starts(snapshot: Snapshot, harness: Harness, files: Files, nested: tuple[str, ...]) -> Iterator[Start]:
    """One for each folder in which the harness may load something else; the working folder first."""
    project = snapshot.project
    folders = [working_folder(project), project.root]
    if not harness.stores:
        folders += [store.path for store in snapshot.stores if store.harness == harness.name]
    folders += [path.rpartition("/")[0] for path in nested if path.rpartition("/")[2] in harness.nested]
    for folder in list(dict.fromkeys(folders))[:_MOST_STARTS]:
        yield Start(project, snapshot.settings, snapshot.stores, files, folder, nested)


@remembered
def loads(snapshot: Snapshot) -> dict[str, list[Load]]:
    """By harness, for each of its `starts`."""
    files = _SeenFiles(snapshot)
    indexes: dict[Loaded, Loaded] = {}

    def load(harness: Harness, start: Start) -> Load:
        steps = list(harness.load(start))
        loaded = [step for step in steps if isinstance(step, Loaded)]
        indexes.update({i: _cut_index(snapshot, i) for i in loaded if i.is_index and i not in indexes})
        loaded = [indexes[item] if item.is_index else item for item in loaded]
        broken = [step for step in steps if isinstance(step, BrokenImport)]
        return Load(harness, start.folder, [i for i in loaded if not i.when], [i for i in loaded if i.when], broken)

    return {h.name: [load(h, start) for start in starts(snapshot, h, files, files.nested)] for h in all_harnesses()}


def is_ours(snapshot: Snapshot, path: str) -> bool:
    """Whether this project answers for a file, rather than the user's own level."""
    project = snapshot.project
    if document := snapshot.documents.get(path):
        return not document.store.is_inherited
    return is_within(path, project.root) and project.root != project.home


def loads_in_use(snapshot: Snapshot) -> list[Load]:
    """For each harness in use, what it loads nearest to the working folder."""
    filled = (
        [load for load in loads(snapshot)[name] if load.at_start or load.later] for name in harnesses_in_use(snapshot)
    )
    return [each[0] for each in filled if each]


def harnesses_that_load(snapshot: Snapshot) -> list[str]:
    """Every harness that would find something to load here. Those in use come first."""
    used = harnesses_in_use(snapshot)
    counts = {
        name: max(sum(is_ours(snapshot, item.path) for item in load.at_start) for load in each)
        for name, each in loads(snapshot).items()
        if any(load.at_start or load.later for load in each)
    }
    return sorted(counts, key=lambda name: (not counts[name], name not in used, name != DEFAULT_HARNESS, -counts[name]))


def _cut_index(snapshot: Snapshot, item: Loaded) -> Loaded:
    index = item.document
    load = index_load(index, snapshot.settings)
    kept = index.index_lines[: load.cut - 1 if load.cut else None]
    text = "\n".join(line.text for line in kept if line.kind is not LineKind.HIDDEN).lstrip("\n")
    item = item._replace(text=text, cut=(load.cut, len(index.lines)) if load.cut else None)
    if load.by_lines:
        lost = load.lines - text.count("\n") - bool(text) if load.cut else 0
        return item._replace(size=load.lines, unit="lines", limit=load.line_limit, lost=lost)
    lost = load.units - utf16_length(text) if load.cut else 0
    return item._replace(size=load.units, unit="characters", limit=load.unit_limit, lost=lost)
