"""Which harnesses a project uses, which files each of them gets or misses, and so where a new rule or skill goes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

from memtend_engine.harnesses import DEFAULT_HARNESS, all_harnesses, harness_named
from memtend_engine.harnesses.loading import matches
from memtend_engine.harnesses.names import (
    AGENTS_FILES,
    AGENTS_MD,
    AGENTS_OVERRIDE,
    CLAUDE_FILES,
    CLAUDE_LOCAL,
    CLAUDE_MD,
    COPILOT_FILE,
    GEMINI_MD,
    IDENTITY_MD,
    QWEN_MD,
    RULES_FOLDER,
    SHARED_SKILLS,
    SKILL_MD,
    USER_MD,
)
from memtend_engine.instructions.load import Load, is_ours, load_at_root, loads, surroundings
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, Store, StoreKind, joined
from memtend_engine.model.harness import Harness
from memtend_engine.model.load import Loaded
from memtend_engine.plans import Edits
from memtend_engine.text.code import blank_out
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
    return [*fixed, *fewest_places(reach, covered)] or [project_instructions(snapshot)]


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


def fewest_places(reach: dict[str, list[str]], covered: Iterable[str] = ()) -> tuple[str, ...]:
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
    return [joined(snapshot.project.root, folder) for folder in fewest_places(distinct) or [SHARED_SKILLS]]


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
    return f"{readers[0]} only" if len(readers) == 1 else listed(readers, 3)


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


_SHARED_NAMES = (AGENTS_MD, *CLAUDE_FILES, GEMINI_MD, QWEN_MD, COPILOT_FILE)
_SAYS_NOTHING = lazy_pattern(r"#+ .*|@\S+|\W*")
_STUB_CHARACTERS = 300
_RULE_WORDS = 3


class Arrival(StrEnum):
    AT_START = "yes"
    TWICE = "twice"
    CUT = "cut"
    LATER = "later"
    NEVER = "no"


class Row(NamedTuple):
    """A file, or a folder of skills, of which `path` is then the first."""

    name: str
    path: str
    arrivals: tuple[Arrival, ...]


class Coverage(NamedTuple):
    harnesses: list[Harness]
    rows: list[Row]


class Gap(NamedTuple):
    """`harness` does not get `shared`. It gets its `own` files instead, or a `stub` that says next to nothing."""

    harness: Harness
    shared: Document
    own: tuple[Document, ...]
    stub: Document | None

    @property
    def repeated(self) -> frozenset[str]:
        """The lines that it would get twice if it got `shared` too."""
        return frozenset(rule for document in self.own for rule in rules_in(document) & rules_in(self.shared))


@remembered
def own_words(document: Document) -> list[str]:
    """Its lines, without headings, comments and imports."""
    text = blank_out(document.text, [span for span in document.code if span.kind == "comment"])
    return [
        line for line in map(str.strip, text[document.header.end :].split("\n")) if not _SAYS_NOTHING.fullmatch(line)
    ]


@remembered
def rules_in(document: Document) -> frozenset[str]:
    """Its lines that are long enough to say something alone, without their punctuation."""
    lines = (re.findall(r"[^\W\d]\w*", line.casefold()) for line in own_words(document))
    return frozenset(" ".join(words) for words in lines if len(words) >= _RULE_WORDS or len("".join(words)) > 12)


def is_stub_for(document: Document, other: Document) -> bool:
    size = sum(map(len, own_words(document)))
    is_pointer = size < _STUB_CHARACTERS and other.file_name in document.text and len(own_words(document)) <= 3
    return not size or (is_pointer and document.file_name != other.file_name)


@remembered
def shared_instructions(snapshot: Snapshot) -> Document | None:
    """The file that every harness should get: the first of the usual ones that is more than a pointer to another."""
    found = [d for name in _SHARED_NAMES if (d := first_present(snapshot, name)) and own_words(d)]
    return next((d for d in found if not any(is_stub_for(d, other) for other in found)), next(iter(found), None))


@remembered
def subfolder_instructions(snapshot: Snapshot) -> list[Document]:
    """Each AGENTS.md that is for one part of the project."""
    found = (snapshot.find(path) for path in surroundings(snapshot).nested if path.endswith(f"/{AGENTS_MD}"))
    return [document for document in found if document and document.file_name == AGENTS_MD and own_words(document)]


def _readers(names: list[str]) -> list[Harness]:
    return [harness for harness in map(harness_named, names) if harness.instructions or harness.nested]


@remembered
def gaps(snapshot: Snapshot) -> list[Gap]:
    """A harness that is left with nothing comes first."""
    shared = shared_instructions(snapshot)
    if shared is None or snapshot.project.root == snapshot.project.home:
        return []
    readers = (harness for harness in _readers(evident_harnesses(snapshot)) if not harness.workspaces)
    found = (gap for harness in readers for gap in _gap(snapshot, load_at_root(snapshot, harness.name), shared))
    return sorted(found, key=lambda gap: bool(gap.own and not gap.stub))


def _gap(snapshot: Snapshot, load: Load, shared: Document) -> Iterator[Gap]:
    found = [item for item in load.files if item.document.real == shared.real]
    # Whatever else keeps it out, such as distrust or an exclusion, is the user's own setting.
    if any(not item.displaced_by for item in found):
        return
    files = [item.document for item in load.at_start if is_ours(snapshot, item.path) and not item.is_index]
    winners = [item.displaced_by for item in found if item.displaced_by and is_ours(snapshot, item.displaced_by.path)]
    mains = [document for name in _SHARED_NAMES if (document := first_present(snapshot, name)) in files]
    stubs = [d for d in (*winners, *mains) if d and not d.problem and is_stub_for(d, shared)]
    own = [d for d in files if d not in stubs and own_words(d) and ".local." not in d.file_name]
    # A file of nothing but imports is as full as what it imports.
    stubs = [stub for stub in stubs if own_words(stub) or not any(item.depth for item in load.at_start)]
    yield Gap(load.harness, shared, tuple(own), next(iter(stubs), None))


@remembered
def coverage(snapshot: Snapshot) -> Coverage:
    harnesses = _readers(harnesses_in_use(snapshot))
    by_file: list[dict[str, list[Loaded]]] = [{} for _ in harnesses]
    for harness, items in zip(harnesses, by_file, strict=True):
        for item in load_at_root(snapshot, harness.name).files:
            items.setdefault(item.document.real, []).append(item)
    groups: dict[str, list[Document]] = {}
    for document in snapshot.with_role(Role.INSTRUCTIONS, Role.SKILL):
        name = snapshot.project.short(document.path)
        if document.role is Role.INSTRUCTIONS and not document.store.is_inherited:
            groups[name] = [document]
        elif document.file_name == SKILL_MD and name.count("/") > 1:
            groups.setdefault(name.rsplit("/", 2)[0] + "/", []).append(document)
    rows = [
        Row(
            name, group[0].path, tuple(_arrival([i for d in group for i in items.get(d.real, ())]) for items in by_file)
        )
        for name, group in groups.items()
    ]
    return Coverage(harnesses, sorted(rows, key=lambda row: (row.name not in _SHARED_NAMES, row.name[-1] != "/")))


def _arrival(items: list[Loaded]) -> Arrival:
    sent = [item for item in items if not item.when]
    if not sent:
        return Arrival.NEVER if all(item.never_loads for item in items) else Arrival.LATER
    return Arrival.TWICE if sent[1:] else Arrival.CUT if sent[0].cut else Arrival.AT_START
