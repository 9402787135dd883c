"""Which harnesses a project uses and which of them see a file, and so where a new rule or skill has to go."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations

from memtend_engine.harnesses import DEFAULT_HARNESS, all_harnesses, harness_named
from memtend_engine.harnesses.globs import matches
from memtend_engine.harnesses.names import (
    AGENTS_FILES,
    AGENTS_MD,
    AGENTS_OVERRIDE,
    CLAUDE_FILES,
    CLAUDE_LOCAL,
    CLAUDE_MD,
    IDENTITY_MD,
    RULES_FOLDER,
    SHARED_SKILLS,
    SKILL_MD,
    USER_MD,
)
from memtend_engine.instructions.load import Load, is_ours, load_at_root, loads, surroundings
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role, Snapshot, Store, StoreKind, joined
from memtend_engine.model.harness import Harness
from memtend_engine.plans import Edits
from memtend_engine.text.words import listed

# Many harnesses read AGENTS.md and .agents/skills. Where nothing tells which one they are for, it is taken to be this.
_PRESUMED = "codex"
_COMMON_NAMES = (AGENTS_MD, IDENTITY_MD, USER_MD)


def first_present(snapshot: Snapshot, *names: str) -> Document | None:
    return next(filter(None, (snapshot.find(joined(snapshot.project.root, name)) for name in names)), None)


def _owners(name: str) -> list[str]:
    return [h.name for h in all_harnesses() if any(matches(glob, name) for glob in (*h.instructions, *h.prompts))]


def _written(snapshot: Snapshot) -> list[str]:
    """The instruction files under all of their names, from the project's root."""
    paths = {document.path for document in snapshot.documents.values() if document.role is Role.INSTRUCTIONS}
    paths.update([alias for alias, path in snapshot.aliases.items() if path in paths])
    return [snapshot.project.short(path) for path in paths]


@remembered
def evident_harnesses(snapshot: Snapshot) -> list[str]:
    """Those with a store, settings or an instruction file here that no other harness would have."""
    used = {owner for name in _written(snapshot) if name not in _COMMON_NAMES for owner in _owners(name)}
    used.update(surroundings(snapshot).marked, (store.harness for store in snapshot.stores if store.harness))
    return [harness.name for harness in all_harnesses() if harness.name in used]


@remembered
def harnesses_in_use(snapshot: Snapshot) -> list[str]:
    """The evident ones, and the one that a shared file is presumably for."""
    used = set(evident_harnesses(snapshot))
    has_shared_skills = any(snapshot.project.short(s.path).startswith(f"{SHARED_SKILLS}/") for s in skills(snapshot))
    others = [harness_named(name) for name in used if name != DEFAULT_HARNESS]
    shared = first_present(snapshot, AGENTS_MD)
    if shared and not any(_gets(snapshot, harness.name, shared) for harness in others):
        used.add(_PRESUMED)
    if has_shared_skills and not any(SHARED_SKILLS in harness.skills for harness in others):
        used.add(_PRESUMED)
    return [harness.name for harness in all_harnesses() if harness.name in used]


def loads_in_use(snapshot: Snapshot) -> list[Load]:
    """For each harness in use, what it loads nearest to the working folder."""
    filled = ([load for load in loads(snapshot)[name] if load.files] for name in harnesses_in_use(snapshot))
    return [each[0] for each in filled if each]


def harnesses_that_load(snapshot: Snapshot) -> list[str]:
    """Every harness that would find something to load here. Those in use come first."""
    used = harnesses_in_use(snapshot)
    counts = {
        name: max(sum(is_ours(snapshot, item.path) for item in load.at_start) for load in each)
        for name, each in loads(snapshot).items()
        if name in used or any(load.files for load in each)
    }
    return sorted(counts, key=lambda name: (name not in used, not counts[name], name != DEFAULT_HARNESS, -counts[name]))


def _gets(snapshot: Snapshot, name: str, document: Document) -> int:
    """How many times the harness sends the file at the start."""
    return sum(item.document.real == document.real for item in load_at_root(snapshot, name).at_start)


def _claude_reads_agents(snapshot: Snapshot) -> bool:
    if shared := first_present(snapshot, *AGENTS_FILES):
        return bool(_gets(snapshot, DEFAULT_HARNESS, shared))
    return not first_present(snapshot, *CLAUDE_FILES, CLAUDE_LOCAL)


def project_instructions(snapshot: Snapshot) -> str:
    """The one file that every command adds instructions to.

    A CLAUDE.md is created only where AGENTS.md is switched off already.
    """
    shared = first_present(snapshot, *AGENTS_FILES)
    own = first_present(snapshot, *CLAUDE_FILES)
    if own and not (shared and _claude_reads_agents(snapshot)):
        return own.path
    found = first_present(snapshot, AGENTS_OVERRIDE) or shared
    name = AGENTS_MD if _claude_reads_agents(snapshot) else CLAUDE_MD
    return found.path if found else joined(snapshot.project.root, name)


def rule_files(snapshot: Snapshot, name: str) -> list[str]:
    """The files in which the rule `name` reaches every harness in use, and none of them twice if that can be."""
    used = harnesses_in_use(snapshot)
    shared = first_present(snapshot, AGENTS_MD)
    reach = {path: readers for path, readers in _places_for_rule(snapshot, name, used).items() if readers}
    # AGENTS.md is also for the harnesses that leave no trace in a project.
    fixed = [shared.path] if shared else []
    covered = [reader for path in fixed for reader in reach.pop(path, [])]
    return [*fixed, *_fewest(reach, covered)] or [project_instructions(snapshot)]


def _places_for_rule(snapshot: Snapshot, name: str, used: list[str]) -> dict[str, list[str]]:
    """Each file that could hold a rule, best first, with the harnesses that would get it from there."""
    root, written = snapshot.project.root, _written(snapshot)
    places: dict[str, list[str]] = {}
    for harness in map(harness_named, used):
        folders = (pattern.split("/**/*") for pattern in harness.instructions if "/**/*" in pattern)
        # A new rule of Copilot's would need an `applyTo`, and its single file does as well.
        kept = [(f, end) for f, end in folders if end.count(".") == 1 and any(w.startswith(f"{f}/") for w in written)]
        places |= {joined(root, f"{folder}/{name}{ending}"): [harness.name] for folder, ending in kept[:1]}
    names = (
        n for h in all_harnesses() if not h.workspaces for n in h.instructions if "*" not in n and ".local." not in n
    )
    for document in filter(None, (first_present(snapshot, each) for each in names)):
        places[document.path] = [reader for reader in used for _ in range(_gets(snapshot, reader, document))]
    if DEFAULT_HARNESS in used:
        places.setdefault(joined(root, f"{RULES_FOLDER}/{name}.md"), [DEFAULT_HARNESS])
    return places


def _fewest(reach: dict[str, list[str]], covered: Iterable[str] = ()) -> tuple[str, ...]:
    """The places that leave out the fewest harnesses, then repeat the least, then are fewest, then come first."""

    def cost(places: tuple[str, ...]) -> tuple[int, int]:
        copies = Counter([*covered, *(reader for place in places for reader in reach[place])])
        return -len(copies), copies.total()

    useful = [place for place, readers in reach.items() if set(readers) - set(covered)]
    return min((places for size in range(len(useful) + 1) for places in combinations(useful, size)), key=cost)


def skill_folders(snapshot: Snapshot) -> list[str]:
    """Where a new skill goes: its file in the first folder, and a link to it in each of the others.

    There are several only where the harnesses in use share no folder, as Claude Code and Codex do not.
    """
    used = [harness for harness in map(harness_named, harnesses_in_use(snapshot)) if harness.skills]
    held = Counter(snapshot.project.short(skill.folder).rpartition("/")[0] for skill in skills(snapshot))
    folders = sorted(dict.fromkeys(folder for harness in used for folder in harness.skills), key=lambda f: -held[f])
    readers = {folder: [harness.name for harness in used if folder in harness.skills] for folder in folders}
    # Of the folders with the same readers only the first can be chosen.
    distinct = {
        folder: names for n, (folder, names) in enumerate(readers.items()) if names not in [*readers.values()][:n]
    }
    return [joined(snapshot.project.root, folder) for folder in _fewest(distinct) or [SHARED_SKILLS]]


def readers_of(snapshot: Snapshot, document: Document) -> list[str]:
    """The titles of the harnesses that find the file by themselves. Those in use come first."""
    name, used = snapshot.project.short(document.path), harnesses_in_use(snapshot)

    def reads(harness: Harness) -> bool:
        if document.role not in (Role.INSTRUCTIONS, Role.SKILL):
            return document.store.harness == harness.name
        found = [
            item for load in loads(snapshot)[harness.name] for item in load.files if item.document.real == document.real
        ]
        return any(not item.never_loads for item in found) if found else harness.name in _owners(name)

    return [h.title for h in sorted(filter(reads, all_harnesses()), key=lambda harness: harness.name not in used)]


def seen_by(snapshot: Snapshot, document: Document) -> str:
    readers = [] if document.role is Role.PAGE else readers_of(snapshot, document)
    if not readers:
        return "any harness"
    return f"{readers[0]} only" if len(readers) == 1 else listed(readers, 6)


def skills(snapshot: Snapshot) -> list[Document]:
    """The skills, without the subagent definitions and commands that share their role."""
    return [document for document in snapshot.with_role(Role.SKILL) if document.file_name == SKILL_MD]


def instruction_store(snapshot: Snapshot) -> Store:
    root = snapshot.project.root
    own = (store for store in snapshot.stores_of(StoreKind.INSTRUCTIONS) if store.path == root)
    return next(own, Store(root, StoreKind.INSTRUCTIONS, "instructions"))


def started_instructions(edits: Edits) -> str:
    """The path of `project_instructions`, created empty if the project has none."""
    path = project_instructions(edits.snapshot)
    if not edits.find(path):
        edits.create(path, "", Role.INSTRUCTIONS, instruction_store(edits.snapshot))
    return path
