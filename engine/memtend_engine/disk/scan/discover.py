"""Finding a project's stores, and the files in each."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from memtend_engine.disk.reader import DiskReader, read_file
from memtend_engine.disk.scan.auto_memory import auto_memory_folder, projects_folder
from memtend_engine.disk.scan.instructions import (
    LiveFiles,
    harness_files,
    inherited_instructions,
    nested_instructions,
    other_instructions,
    routed_files,
)
from memtend_engine.disk.scan.locate import project_folders
from memtend_engine.harnesses import DEFAULT_HARNESS, all_harnesses
from memtend_engine.harnesses.claude_code import AUTO_MEMORY, config_folder, uncut_indexes
from memtend_engine.harnesses.names import (
    CLAUDE_FOLDER,
    CLAUDE_MD,
    IDENTITY_MD,
    MEMORY_FOLDER,
    MEMORY_FOLDER_NAMES,
    SOUL_MD,
    SUBAGENT_FOLDERS,
    USER_MD,
)
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import INDEX_NAME, Project, Role, Settings, Store, StoreKind, is_within, joined, relative
from memtend_engine.model.document import role_in
from memtend_engine.model.harness import Start
from memtend_engine.text.encoding import NotText, decode
from memtend_engine.text.frontmatter import parse_header

_AGENT_SECTIONS = lazy_pattern(r"(?im)^#{1,3} \W{0,4}(?:Active Patterns|Promotion Candidates)\s*$")
_SAMPLE = 12


def detect(
    project: Project, folder: str, reader: DiskReader, *, is_root: bool = False, is_named: bool = False
) -> tuple[StoreKind, str | None] | None:
    """The kind of store and the harness that its format belongs to, or None if the folder is no store.

    `is_named` says that something else has shown it to be memory.
    """
    names = {entry.name for entry in reader.entries(folder)}
    siblings = pages_among(names)
    parts = _own_parts(project, folder)
    about_memory = is_named or (any("memor" in part for part in parts[-2:]) and not is_root)
    if os.path.basename(folder) == "wiki" and not is_root:
        return StoreKind.WIKI, None
    if INDEX_NAME not in names:
        if not is_named and not any(name.endswith(".md") for name in names):
            return None
        return (StoreKind.FACTS if mostly_typed(folder, siblings) else StoreKind.NOTES), None
    index = text_of(os.path.join(folder, INDEX_NAME))
    if _AGENT_SECTIONS.search(index) or ("development", "agents") in pairwise(parts[:-1]):
        return StoreKind.AGENT, None
    if "\n§\n" in index or (os.path.basename(folder) == "memories" and set(siblings) <= {USER_MD}):
        return StoreKind.NOTES, "hermes"
    if names & {SOUL_MD, IDENTITY_MD}:
        return StoreKind.NOTES, "openclaw"
    sample = siblings[:_SAMPLE]
    lists_its_siblings = not is_root and sum(f"({name})" in index for name in sample) * 2 > len(sample)
    if about_memory or lists_its_siblings or mostly_typed(folder, siblings):
        return StoreKind.FACTS, None
    return (StoreKind.NOTES, None) if is_root or any("agent" in part for part in parts[-2:-1]) else None


def is_subagent(project: Project, store: Store) -> bool:
    holders = _own_parts(project, store.path)[:-1]
    if store.harness == DEFAULT_HARNESS:
        holders = store.path.split("/")[-2:-1]  # its own folders, wherever the user keeps them
    return store.kind is StoreKind.FACTS and any(part in SUBAGENT_FOLDERS for part in holders)


def _own_parts(project: Project, folder: str) -> list[str]:
    """The folder names that say what it holds. The project's name, and those above it, say nothing."""
    if folder != project.root and is_within(folder, project.root):
        return relative(folder, project.root).lower().split("/")
    return folder.lower().split("/")[-2:]


def pages_among(names: set[str]) -> list[str]:
    return sorted(name for name in names if name.endswith(".md") and name.lower() != INDEX_NAME.lower())


def text_of(path: str) -> str:
    try:
        return decode(read_file(path)[0])
    except NotText:
        return ""


def mostly_typed(folder: str, names: list[str]) -> bool:
    headers = [parse_header(text_of(os.path.join(folder, name))) for name in names[:_SAMPLE]]
    return sum(bool(header.get("name") and header.get("description")) for header in headers) * 2 > len(headers)


# "Memory" alone is as often the program's RAM or one of its features.
_OWN_MEMORY = lazy_pattern(
    r"(?i)\b(?:your|my|our|agent'?s?|project|persistent|long-term|session|team|auto)[ -](?:own )?memor(?:y|ies)\b"
    r"(?! (?:budget|usage|use|limit|leak|manage|layout|model|alloc|feature|design|architecture|api))"
    r"|(?:^|[.:] |[-*] )\W*memor(?:y|ies)\W*(?::|(?:lives?|(?:is|are) (?:kept|stored|saved|in|at|under))\b)"
    r"|\b(?:save|write|store|keep|record) (?:\w+ )?memories\b|\bas memory\b"
)
_PLACE = lazy_pattern(
    r"(?<![\w/.~@-])(?:\./)?((?:[\w.-]+/)+(?:[\w.-]+\.md)?|[\w.-]+(?:/[\w.-]*\w)+|[\w.-]+\.md)(?![\w/])"
)
_NEAR = 60
_MARKDOWN_SHARE = 0.8


def named_as_memory(project: Project, reader: DiskReader, instructions: Iterable[str]) -> Iterator[str]:
    """The folders and files of the project that its instructions call the agent's memory."""
    lines = (line for path in instructions for line in text_of(path).split("\n") if "memor" in line.lower())
    for line in (" ".join(line.split()) for line in lines):
        for said in _OWN_MEMORY.finditer(line):
            path = joined(project.root, name) if (name := _place_beside(line, said)) else project.root
            is_inside = path != project.root and is_within(os.path.realpath(path), project.root)
            if is_inside and reader.watch(path) and (_is_prose(path, reader) or path.endswith(".md")):
                yield path


def _place_beside(line: str, said: re.Match[str]) -> str | None:
    """The path that the same clause names: the first after the words, else the last before them."""
    after, before = _PLACE.search(line, said.end()), list(_PLACE.finditer(line, 0, said.start()))
    gaps = [(after, line[said.end() : after.start()])] if after else []
    gaps += [(place, line[place.end() : said.start()]) for place in before[-1:]]
    return next((place[1] for place, gap in gaps if len(gap) < _NEAR and not re.search(r"[.;|] |, and ", gap)), None)


def _is_prose(folder: str, reader: DiskReader) -> bool:
    names = [entry.name for _, entry in reader.walk(folder) if entry.name[0] != "."]
    return bool(names) and sum(name.endswith(".md") for name in names) >= _MARKDOWN_SHARE * len(names)


def unindexed_stores(
    project: Project, reader: DiskReader, named: Iterable[str], taken: Collection[str]
) -> Iterator[Store]:
    """`taken` are the stores and files that are known already."""
    known = [path for path in taken if path != project.root]
    likely = (folder for folder, names in project_folders(project, reader) if _is_memory(project, folder, names))
    for folder in dict.fromkeys([*likely, *named]):
        overlaps = any(is_within(folder, path) or is_within(path, folder) for path in known)
        if not overlaps and (found := detect(project, folder, reader, is_named=True)):
            known.append(folder)
            yield Store(folder, found[0], project.short(folder), found[1])


def _is_memory(project: Project, folder: str, names: set[str]) -> bool:
    *_, holder, name = folder.split("/")
    has_index_in_lower_case = not names.isdisjoint((INDEX_NAME.lower(), INDEX_NAME.capitalize()))
    if folder == project.root or not (
        has_index_in_lower_case or name in MEMORY_FOLDER_NAMES or holder in SUBAGENT_FOLDERS
    ):
        return False
    pages = pages_among(names)
    # A hidden folder holds a tool's files, while `src/memory` and `docs/memory` are usually about the product.
    is_hidden = name in MEMORY_FOLDER_NAMES and "." in (name[0], holder[:1]) and len(pages) * 2 > len(names)
    return bool(pages) and (is_hidden or holder in SUBAGENT_FOLDERS or mostly_typed(folder, pages))


_USUAL_FOLDERS = (".agents/memory", "memory", ".memory", "wiki", "docs/wiki")


class Member(NamedTuple):
    path: str
    role: Role
    store: Store
    is_link: bool | None = None


class Found(NamedTuple):
    stores: list[Store]
    members: list[Member]
    searched: list[str]


def discover(project: Project, settings: Settings, reader: DiskReader) -> Found:
    auto_memory = auto_memory_folder(project, reader)
    instructions = Store(project.root, StoreKind.INSTRUCTIONS, "instructions")
    members = {path: Member(path, role, instructions) for path, role in harness_files(project.root, reader)}
    named = list(named_as_memory(project, reader, [m.path for m in members.values() if m.role is Role.INSTRUCTIONS]))
    stores: dict[str, Store] = {}

    def add(found: Iterable[Store]) -> None:
        for store in found:
            stores.setdefault(reader.real_folder(store.path), store._replace(is_subagent=is_subagent(project, store)))

    add(_candidates(project, settings, reader, auto_memory))
    taken = [*(store.path for store in stores.values()), *members]
    add(unindexed_stores(project, reader, filter(os.path.isdir, [*named, *_strays(project, reader)]), taken))
    stores.update(_uncut(project, settings, reader, stores))
    # A store inside another keeps its own files.
    for store in sorted(stores.values(), key=lambda store: -len(store.path)):
        for member in _members(store, reader):
            members.setdefault(member.path, member)
    for path, role in other_instructions(project, settings, reader):
        members.setdefault(path, Member(path, role, instructions))
    for path, role, store in routed_files(project, settings, reader, instructions):
        if members.setdefault(path, Member(path, role, store)).store is store and store != instructions:
            stores.setdefault(store.path, store)
    for path in filter(None, (project.focus, *named)):
        if path not in members and not os.path.isdir(path) and os.path.dirname(path) != auto_memory:
            alone = Store(os.path.dirname(path), StoreKind.NOTES, project.short(os.path.dirname(path)))
            stores[path], members[path] = alone, Member(path, Role.NOTE, alone)
    used = {member.store for member in members.values()}
    order = {store: n for n, store in enumerate([*stores.values(), instructions])}
    searched = [
        auto_memory,
        *(joined(project.root, name) for name in (MEMORY_FOLDER, ".claude/agent-memory", *_USUAL_FOLDERS)),
    ]
    own = sorted(members.values(), key=lambda member: order[member.store])
    return Found(
        [store for store in order if store in used or store.path == auto_memory],
        [*own, *_inherited(project, settings, reader, members)],
        searched,
    )


def _strays(project: Project, reader: DiskReader) -> Iterator[str]:
    """A subagent keeps its memory wherever the session began, which may be deeper than other stores lie."""
    folders = (path for path in nested_instructions(project, reader) if path.endswith(f"/{CLAUDE_FOLDER}"))
    for folder in folders:
        pages = (page for name in SUBAGENT_FOLDERS for page in reader.glob(folder, f"{name}/*/*.md"))
        yield from dict.fromkeys(map(os.path.dirname, pages))


def _uncut(project: Project, settings: Settings, reader: DiskReader, stores: dict[str, Store]) -> dict[str, Store]:
    """Those of `stores` whose index no limit applies to, marked so."""
    limited = {
        key: s for key, s in stores.items() if s.kind is StoreKind.FACTS and s.harness in (None, DEFAULT_HARNESS)
    }
    start = Start(project, settings, tuple(limited.values()), LiveFiles(project, reader), project.root)
    uncut = uncut_indexes(start) if limited else set()
    return {key: s._replace(is_uncut=True) for key, s in limited.items() if os.path.realpath(s.index_path) in uncut}


def _inherited(project: Project, settings: Settings, reader: DiskReader, members: dict[str, Member]) -> list[Member]:
    """Their store is not one of the project's, so they are not listed and their folder is not opened."""
    own = [path for path, member in members.items() if member.role is Role.INSTRUCTIONS]
    uses_claude = any(os.path.basename(path) == CLAUDE_MD for path in own)
    if not uses_claude and all(member.store.harness != DEFAULT_HARNESS for member in members.values()):
        return []
    store = Store(config_folder(project), StoreKind.INSTRUCTIONS, "", read_only=True)
    return [
        Member(path, Role.INSTRUCTIONS, store._replace(label=project.short(os.path.dirname(path))))
        for path in inherited_instructions(project, settings, reader, own)
        if path not in members
    ]


def _candidates(project: Project, settings: Settings, reader: DiskReader, auto_memory: str) -> Iterator[Store]:
    if os.path.isdir(auto_memory):
        yield Store(auto_memory, StoreKind.FACTS, AUTO_MEMORY, "claude-code")
    if project.focus:
        projects = projects_folder(project)
        name = project.focus.removeprefix(f"{projects}/").partition("/")[0]
        if name and is_within(project.focus, other := f"{projects}/{name}/memory"):
            yield Store(other, StoreKind.FACTS, f"{AUTO_MEMORY} of {name}", "claude-code")
        yield from (store for store in user_stores(project, reader) if is_within(project.focus, store.path))
    yield from own_memories(project, reader)
    for harness in all_harnesses():
        for pattern, kind in harness.stores:
            for folder in filter(os.path.isdir, reader.glob(project.root, pattern)):
                found = os.path.exists(f"{folder}/{INDEX_NAME}") and detect(project, folder, reader)
                agent = found == (StoreKind.AGENT, None)
                yield Store(folder, StoreKind.AGENT if agent else kind, project.short(folder), harness.name)
    inside = [folder for folder in _usual_and_configured(project, settings, reader) if os.path.isdir(folder)]
    focus = [project.focus] if project.focus and os.path.isdir(project.focus) else []
    holders = [folder for folder, names in project_folders(project, reader) if INDEX_NAME in names]
    workspaces = []
    for folder in dict.fromkeys([*holders, *inside, *focus]):
        is_root = folder == project.root and folder not in focus
        if folder in workspaces or not (found := detect(project, folder, reader, is_root=is_root)):
            continue
        if found[0] is StoreKind.NOTES and folder in holders:
            workspaces.append(f"{folder}/memory")
        yield Store(folder, found[0], project.short(folder) if folder != project.root else project.name, found[1])


def _usual_and_configured(project: Project, settings: Settings, reader: DiskReader) -> Iterator[str]:
    """The settings come with a clone, so a folder that they name may not lead out of the project."""
    configured = [joined(project.root, folder) for folder in settings.stores]
    for folder in (*configured, *(joined(project.root, folder) for folder in _USUAL_FOLDERS)):
        if reader.watch(folder) and (folder not in configured or is_within(reader.real_folder(folder), project.root)):
            yield folder


def own_memories(project: Project, reader: DiskReader) -> Iterator[Store]:
    """What other harnesses than Claude Code have remembered about this project, outside it."""
    start = Start(project, Settings(), (), LiveFiles(project, reader), project.root)
    for harness in all_harnesses():
        if harness.own_memory and (folder := harness.own_memory(start)) and reader.watch(folder):
            yield Store(folder, StoreKind.FACTS, f"{harness.title}'s memory", harness.name)


def user_stores(project: Project, reader: DiskReader) -> Iterator[Store]:
    """The stores that harnesses keep for the user rather than for a project."""
    for harness in all_harnesses():
        for place in harness.user_stores:
            base = reader.real_folder(project.folder_from(place.variable, place.default))
            for folder in filter(os.path.isdir, reader.glob(base, place.pattern)):
                label = f"~{folder.removeprefix(project.home)}" if is_within(folder, project.home) else folder
                yield Store(folder, place.kind, label, harness.name, place.read_only)


def _members(store: Store, reader: DiskReader) -> Iterator[Member]:
    index = store.index_path
    if store.kind is StoreKind.AGENT:
        yield Member(index, Role.AGENT, store)
        return
    folder = store.path
    if store.kind is StoreKind.NOTES and store.harness in (None, "openclaw") and os.path.lexists(index):
        # A workspace: its long-term memory, and the daily notes below it.
        yield Member(index, Role.NOTE, store)
        folder = f"{folder}/memory"
        if os.path.exists(f"{folder}/{INDEX_NAME}"):
            return
    for path, entry in reader.walk(folder):
        if entry.name.endswith((".md", ".MD")) and entry.name[0] != ".":
            yield Member(path, role_in(store, path), store, entry.is_link)
