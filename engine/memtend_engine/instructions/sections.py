"""The sections of the instructions that load at every start: what each costs, and the signs that it might wait."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.harnesses.claude_code import config_folder
from memtend_engine.harnesses.imports import import_path, imports_in
from memtend_engine.instructions.audience import loads_in_use
from memtend_engine.instructions.ownership import framework_lines
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.reading.citations import mentions
from memtend_engine.store.projections import projected_lines
from memtend_engine.text.code import without_blocks
from memtend_engine.text.dates import first_date
from memtend_engine.text.lines import line_at
from memtend_engine.text.mentions import MentionKind
from memtend_engine.text.sentences import sentences_of
from memtend_engine.text.word_lists import DO_NOT, FORBIDDEN
from memtend_engine.text.words import counted, estimate_tokens

# “It never crashes” and “it can never crash” only describe.
_FORBIDS = lazy_pattern(rf"(?i)\b(?<!can )(?!never \w+[^su\W]s\b)(?:{DO_NOT}|{FORBIDDEN})\b")
_STEP = lazy_pattern(r"(?im)^(?:#+ )?(?:step \d+\b|\d+[.)] )")
_ITEM = lazy_pattern(r"(?m)^(?:[-*+]|#+) .{0,60}")
# A divider or a comment above a heading belongs to no section, or to the next.
_BETWEEN = lazy_pattern(r"\s*(?:[-*_]{3,}|<!--(?:(?!-->).)*-->)?\s*")
_MOSTLY = 0.6
_FEWEST = 3


class LoadedSection(NamedTuple):
    """`tokens` and `signs` take in its subsections, which end at `last_line`."""

    path: str
    line: int
    heading: str
    tokens: int
    signs: tuple[str, ...]
    level: int
    last_line: int
    folder: str
    """The one folder that it names files in, if there is one."""
    is_guarded: bool
    """Another tool writes some of it, or it loads in other projects too. It cannot move."""


def start_tokens(snapshot: Snapshot) -> int:
    """All that a fresh agent gets, from the harness in use that loads the most."""
    return max((load.tokens for load in loads_in_use(snapshot)), default=0)


def cost_of_descriptions(snapshot: Snapshot) -> str:
    """What no section explains, where that is a tenth of the start or more."""
    sent = max(loads_in_use(snapshot), key=lambda load: load.tokens).sent if start_tokens(snapshot) else []
    costs = [estimate_tokens(item.text) for item in sent if item.is_excerpt and not item.note]
    said = f"{sum(costs):,} tokens describe {len(costs):,} skills, commands or subagents. Remove unused ones."
    return said if costs[1:] and sum(costs) * 10 >= start_tokens(snapshot) else ""


def importers_of(snapshot: Snapshot, section: LoadedSection) -> list[str]:
    """The files that import it, if the section is a whole file that loads in no other way."""
    document = snapshot.require(section.path)
    around = (*document.lines[document.body_line - 1 : section.line - 1], *document.lines[section.last_line :])
    items = [item for load in loads_in_use(snapshot) for item in load.files if not item.never_loads]
    if not all(map(_BETWEEN.fullmatch, around)) or any(i.document.real == document.real and not i.depth for i in items):
        return []
    imports = ((i.document, each) for i in items for each in imports_in(i.document))
    return sorted({d.path for d, each in imports if snapshot.find(import_path(snapshot.project, d, each)) == document})


@remembered
def start_sections(snapshot: Snapshot) -> list[LoadedSection]:
    """Those of every level, in the order in which the harnesses in use load them."""
    items = (item for load in loads_in_use(snapshot) for item in load.at_start)
    documents = {d.real: d for item in items if (d := snapshot.find(item.path)) and d.role is Role.INSTRUCTIONS}
    return [section for document in documents.values() for section in sections_of(snapshot, document)]


def sections_of(snapshot: Snapshot, document: Document) -> list[LoadedSection]:
    known = _known(snapshot)
    if document not in known:
        known[document] = list(_sections(snapshot, document))
    return known[document]


@remembered
def _known(_: Snapshot) -> dict[Document, list[LoadedSection]]:
    return {}


def _sections(snapshot: Snapshot, document: Document) -> Iterator[LoadedSection]:
    guarded = framework_lines(snapshot, document) | projected_lines(document)
    project = snapshot.project
    # A user's own file loads in every project, where a pointer into this folder would lead nowhere.
    homes = (project.home, config_folder(project), project.folder_from("CODEX_HOME", ".codex"))
    is_shared = document.store.is_inherited or project.root in homes
    paths = [(line_at(document.text, m.start), m.name) for m in mentions(document) if m.kind is MentionKind.PATH]
    for section in document.sections:
        last = section.last_line
        while _BETWEEN.fullmatch(document.line(last)):
            last -= 1
        lines, text = range(section.line, last + 1), "\n".join(document.lines[section.line - 1 : last])
        folder = _one_folder({name for line, name in paths if line in lines})
        is_guarded = is_shared or not guarded.isdisjoint(lines)
        yield LoadedSection(
            document.path,
            section.line,
            section.title,
            estimate_tokens(text),
            tuple(_signs(section.title, text, folder, len(prohibitions_in(document, section.line, last)))),
            section.level,
            last,
            folder,
            is_guarded,
        )


def prohibitions_in(document: Document, first: int, last: int) -> list[str]:
    """The sentences between these lines that forbid something, in English."""
    return [text for line, text in _prohibitions(document) if first <= line <= last]


@remembered
def _prohibitions(document: Document) -> list[tuple[int, str]]:
    prose = (s for block in document.blocks if block.kind != "verbatim" for s in sentences_of(document.text, block))
    return [(s.line, " ".join(s.text.replace("**", "").split())) for s in prose if _FORBIDS.search(s.text)]


def _signs(title: str, text: str, folder: str, prohibitions: int) -> Iterator[str]:
    prose = without_blocks(text)
    if prohibitions:
        yield counted(prohibitions, "prohibition")
    items = _ITEM.findall(prose)
    dates = list(filter(None, map(first_date, items)))
    if day := first_date(title) or (len(dates) >= max(_FEWEST, _MOSTLY * len(items)) and max(dates)):
        yield f"dated {day:%b %Y}"
    if folder:
        yield f"names only {folder}/"
    words = sum(len(line.strip()) for line in prose.split("\n") if not line.lstrip().startswith("|"))
    if words < (1 - _MOSTLY) * len(text):
        yield "mostly code and tables"
    if len(_STEP.findall(prose)) >= _FEWEST:
        yield "numbered steps"


def _one_folder(paths: set[str]) -> str:
    folders = [path.removeprefix("./").rpartition("/")[0] for path in paths if "/" in path.removeprefix("./")]
    is_relative = not any(folder.startswith(("/", "..")) or not folder for folder in folders)
    return os.path.commonpath(folders) if len(folders) > 1 and is_relative else ""
