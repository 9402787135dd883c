"""Telling from its files what kind of store a folder is."""

import os
from itertools import pairwise

from memtend_engine.disk.reader import DiskReader, read_file
from memtend_engine.harnesses import DEFAULT_HARNESS
from memtend_engine.harnesses.names import IDENTITY_MD, SOUL_MD, SUBAGENT_FOLDERS, USER_MD
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import INDEX_NAME, Project, Store, StoreKind, is_within, relative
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
