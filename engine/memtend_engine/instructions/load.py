"""What each harness loads, worked out from a snapshot alone so that a preview can foresee it."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from memtend_engine.harnesses import all_harnesses
from memtend_engine.harnesses.loading import matches
from memtend_engine.harnesses.names import SKILL_MD
from memtend_engine.memo import lazy, remembered
from memtend_engine.model import Document, Project, Role, Settings, Snapshot, is_within
from memtend_engine.model.harness import Files, Harness, Start, Surroundings
from memtend_engine.model.load import BrokenImport, Loaded
from memtend_engine.plans import Edits
from memtend_engine.store.archive_record import without_archived
from memtend_engine.store.index_entries import IndexLoad, ending_size, is_limited, measure, pointers
from memtend_engine.text.index import LineKind
from memtend_engine.text.index_lines import cut_entry, without_emptied
from memtend_engine.text.words import counted, estimate_tokens, utf16_length


class EntryCost(NamedTuple):
    """What an index would be spared without one memory's entries. `units` are characters, as the limit counts them."""

    units: int
    lines: int


def index_load(index: Document, settings: Settings) -> IndexLoad:
    known, limits = _loads(index), tuple(settings.limits.items())
    if limits not in known:
        known[limits] = measure(index, index.index_lines, settings)
    return known[limits]


@remembered
def _loads(index: Document) -> dict[object, IndexLoad]:
    """Rules ask once for each finding, and a long index is slow to measure."""
    return {}


def load_without(snapshot: Snapshot, index: Document, paths: Collection[str]) -> IndexLoad:
    """The load once these memories are archived."""
    return measure(
        index, without_emptied(index.index_lines, without_archived(snapshot, index, paths)), snapshot.settings
    )


@remembered
def entry_costs(snapshot: Snapshot) -> dict[str, EntryCost]:
    """For each memory that has an entry. Entries that share a line free it only together, which `load_without` sees."""
    costs: dict[str, EntryCost] = {}
    for pointer in pointers(snapshot):
        if pointer.is_own_entry and pointer.target and not snapshot.documents[pointer.index_path].is_topic_page:
            index = snapshot.documents[pointer.index_path]
            lines, ending = index.index_lines, ending_size(index)
            cut = cut_entry(lines, pointer.number - 1, pointer.line, lambda _: False, with_details=True)
            before = index.lines[cut.first : cut.end]
            freed = len(before) - len(cut.left)
            units = utf16_length("".join(before)) - utf16_length("".join(cut.left)) + freed * ending
            earlier = costs.get(pointer.target, EntryCost(0, 0))
            costs[pointer.target] = EntryCost(earlier.units + units, earlier.lines + freed)
    return costs


def entry_cost(snapshot: Snapshot, path: str) -> EntryCost:
    return entry_costs(snapshot).get(path, EntryCost(0, 0))


def has_room(index: Document, settings: Settings, units: int, lines: int = 0) -> bool:
    """Whether that much more would still load."""
    load = index_load(index, settings)
    fits = load.units + units + lines * ending_size(index) <= load.unit_limit and load.lines + lines <= load.line_limit
    return fits or not is_limited(index) or (units <= 0 and lines <= 0)


def note_load(edits: Edits, path: str) -> None:
    load = index_load(edits.document(path), edits.snapshot.settings)
    edits.note(f"The index will be {load}: {'still cut' if load.cut else 'all of it loads'}.")


_MOST_STARTS = 60


class Load(NamedTuple):
    harness: Harness
    folder: str
    at_start: list[Loaded]
    later: list[Loaded]
    broken: list[BrokenImport]
    sent: list[Loaded]
    """All that a fresh agent gets, in order: the files `at_start`, and excerpts such as skills' descriptions."""

    @property
    def tokens(self) -> int:
        return sum(estimate_tokens(item.text) for item in self.sent)

    @property
    def files(self) -> list[Loaded]:
        return [*self.at_start, *self.later]

    @property
    def excerpts(self) -> dict[str, list[Loaded]]:
        """By a name for them: each setting alone, and all skills, commands and subagents together."""
        excerpts = [item for item in self.sent if item.is_excerpt]
        groups = {f"{item.note} in {item.document.file_name}": [item] for item in excerpts if item.note}
        skills = [item for item in excerpts if not item.note]
        what = "skill" if all(item.document.file_name == SKILL_MD for item in skills) else "description"
        return groups | ({f"a list of {counted(len(skills), what)}": skills} if skills else {})


class _SeenFiles:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._seen = surroundings(snapshot)
        self.system_root = self._seen.system_root
        self._listings: dict[tuple[str, str], list[str]] = {}

    def read(self, path: str) -> Document | None:
        return self._snapshot.find(path) or self._seen.documents.get(path)

    def is_missing(self, path: str) -> bool:
        return path in self._seen.missing

    def glob(self, folder: str, pattern: str) -> list[str]:
        """What the scan listed, and any instructions and skills that a plan adds."""
        if (folder, pattern) not in self._listings:
            inside = f"{folder}/"
            planned = (p for p in self._planned if p.startswith(inside) and matches(pattern, p[len(inside) :]))
            self._listings[folder, pattern] = sorted({*self._seen.listings.get((folder, pattern), ()), *planned})
        return self._listings[folder, pattern]

    @lazy
    def _planned(self) -> list[str]:
        documents = self._snapshot.with_role(Role.INSTRUCTIONS, Role.SKILL)
        return [document.path for document in documents if document.path not in self._seen.missing]


def surroundings(snapshot: Snapshot) -> Surroundings:
    return snapshot.evidence(Surroundings) or Surroundings("/", {}, frozenset(), {}, ())


@remembered
def _nested(snapshot: Snapshot) -> tuple[str, ...]:
    """What the scan found in subfolders, and the instructions that a plan adds there."""
    seen, root = surroundings(snapshot), snapshot.project.root
    added = (d for d in snapshot.with_role(Role.INSTRUCTIONS) if d.mtime == snapshot.now and d.folder != root)
    return tuple(dict.fromkeys([*seen.nested, *(d.path for d in added if "/." not in d.path.removeprefix(root))]))


def working_folder(project: Project) -> str:
    return project.cwd if is_within(project.cwd, project.root) else project.root


def starts(snapshot: Snapshot, harness: Harness, files: Files) -> Iterator[Start]:
    """One for each folder in which the harness may load something else; the working folder first."""
    project, nested = snapshot.project, _nested(snapshot)
    folders = [working_folder(project), project.root]
    if not harness.stores and not harness.own_memory:
        folders += [store.path for store in snapshot.stores if store.harness == harness.name]
    # Most harnesses read a subfolder's AGENTS.md, and following each of them into every folder would be slow.
    own = {pattern.partition("/")[0] for pattern in (*harness.instructions, *harness.marks)}
    names = set(harness.nested) if harness.name in surroundings(snapshot).marked else own.intersection(harness.nested)
    folders += [folder for folder, _, name in (path.rpartition("/") for path in nested) if name in names]
    for folder in list(dict.fromkeys(folders))[:_MOST_STARTS]:
        yield Start(project, snapshot.settings, snapshot.stores, files, folder, nested)


@remembered
def _seen_files(snapshot: Snapshot) -> Files:
    return _SeenFiles(snapshot)


def start_at_root(snapshot: Snapshot) -> Start:
    project, nested = snapshot.project, _nested(snapshot)
    return Start(project, snapshot.settings, snapshot.stores, _seen_files(snapshot), project.root, nested)


@remembered
def loads(snapshot: Snapshot) -> dict[str, list[Load]]:
    """By harness, for each of its `starts`."""
    indexes: dict[Loaded, Loaded] = {}

    def load(harness: Harness, start: Start) -> Load:
        steps = list(harness.load(start))
        loaded = [step for step in steps if isinstance(step, Loaded)]
        indexes.update({i: _cut_index(snapshot, i) for i in loaded if i.is_index and i not in indexes})
        loaded = [indexes[item] if item.is_index else item for item in loaded]
        sent, later = [item for item in loaded if not item.when], [item for item in loaded if item.when]
        broken = [step for step in steps if isinstance(step, BrokenImport)]
        return Load(harness, start.folder, [item for item in sent if not item.is_excerpt], later, broken, sent)

    return {h.name: [load(h, start) for start in starts(snapshot, h, _seen_files(snapshot))] for h in all_harnesses()}


def load_at_root(snapshot: Snapshot, name: str) -> Load:
    return next(load for load in loads(snapshot)[name] if load.folder == snapshot.project.root)


def received(snapshot: Snapshot, load: Load) -> set[str]:
    """The files that can arrive, at the start or later, each under its own name and not a symlink's."""
    return {snapshot.aliases.get(item.path, item.path) for item in load.files if not item.never_loads}


def is_ours(snapshot: Snapshot, path: str) -> bool:
    """Whether this project answers for a file, rather than the user's own level."""
    project = snapshot.project
    if document := snapshot.documents.get(path):
        return not document.store.is_inherited
    return is_within(path, project.root) and project.root != project.home


def _cut_index(snapshot: Snapshot, item: Loaded) -> Loaded:
    index = item.document
    if index.store.is_uncut:
        return item
    load = index_load(index, snapshot.settings)
    kept = index.index_lines[: load.cut - 1 if load.cut else None]
    text = "\n".join(line.text for line in kept if line.kind is not LineKind.HIDDEN).lstrip("\n")
    item = item._replace(text=text, cut=(load.cut, len(index.lines)) if load.cut else None)
    if load.by_lines:
        lost = load.lines - text.count("\n") - bool(text) if load.cut else 0
        return item._replace(size=load.lines, unit="lines", limit=load.line_limit, lost=lost)
    lost = load.units - utf16_length(text) if load.cut else 0
    return item._replace(size=load.units, unit="characters", limit=load.unit_limit, lost=lost)
