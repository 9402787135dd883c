"""Memory that no index marks as such: known by where it lies, by its headers, or because the instructions say so."""

import os
import re
from collections.abc import Collection, Iterable, Iterator

from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.folders import project_folders
from memtend_engine.disk.scan.store_kinds import detect, mostly_typed, pages_among, text_of
from memtend_engine.harnesses.names import MEMORY_FOLDER_NAMES, SUBAGENT_FOLDERS
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import INDEX_NAME, Project, Store, is_within, joined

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
