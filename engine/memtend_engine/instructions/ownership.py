"""Which sections of the instructions belong to the framework, and adding to those that do not."""

import re
from collections import Counter
from collections.abc import Iterator

from memtend_engine.errors import Refusal
from memtend_engine.harnesses.names import AGENTS_FILES, CLAUDE_FILES
from memtend_engine.instructions.audience import first_present, instruction_store
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Edits
from memtend_engine.store.context import nodes_above
from memtend_engine.text.code import unclosed_fence
from memtend_engine.text.context import free_line
from memtend_engine.text.generated import Region, may_be_generated
from memtend_engine.text.lines import append_block, insert_lines, line_at, split_lines
from memtend_engine.text.ownership import (
    ANNOTATIONS,
    LAYERS,
    USUAL_LAYER,
    Basis,
    OwnedSection,
    Owner,
    Ownership,
    heading_key,
    is_annotation,
    parse_ownership,
)

_AIOX_HEADINGS = {
    "L1": ("Constitution", "Premissa Arquitetural: CLI First", "Framework vs Project Boundary"),
    "L2": (
        "Language Configuration",
        "Estrutura do Projeto",
        "Sistema de Agentes",
        "Story-Driven Development",
        "Otimizacao Claude Code",
        "MCP Usage",
    ),
    "L3": ("Padroes de Codigo", "Testes & Quality Gates", "Convencoes Git", "Comandos Frequentes"),
    "L4": ("Debug",),
}
_AIOX_LAYERS = {heading_key(heading): layer for layer, headings in _AIOX_HEADINGS.items() for heading in headings}


@remembered
def main_instructions(snapshot: Snapshot) -> list[Document]:
    """The project's readable CLAUDE.md and AGENTS.md files, CLAUDE.md first."""
    found = (first_present(snapshot, name) for name in (*reversed(CLAUDE_FILES), *AGENTS_FILES))
    return list(dict.fromkeys(document for document in found if document and not document.problem))


def _layers(snapshot: Snapshot, document: Document) -> dict[str, str]:
    """AIOX's table holds only where there is a sign of AIOX: any project may have its own “MCP Usage”."""
    if document.path not in (main.path for main in main_instructions(snapshot)):
        return {}
    uses_aiox = (
        snapshot.with_role(Role.AGENT)
        or any(mark in document.text for mark in ("FRAMEWORK-OWNED", "PROJECT-CUSTOMIZED", "-MANAGED-"))
        or len({heading_key(section.title) for section in document.sections} & _AIOX_LAYERS.keys()) > 1
    )
    layers = dict(_AIOX_LAYERS) if uses_aiox else {}
    by_name = {str(owner): layer for owner, layer in USUAL_LAYER.items()} | {name.lower(): name for name in LAYERS}
    for heading, value in snapshot.settings.ownership.items():
        if layer := by_name.get(value.lower()):
            layers[heading_key(heading)] = layer
    return layers


def ownership(snapshot: Snapshot, document: Document) -> Ownership:
    known = _known(snapshot)
    if document not in known:
        known[document] = parse_ownership(document.text, _layers(snapshot, document))
    return known[document]


@remembered
def _known(_: Snapshot) -> dict[Document, Ownership]:
    return {}


def outline(snapshot: Snapshot, document: Document) -> list[OwnedSection]:
    """The file's main sections, and any deeper one that has an owner of its own."""
    sections = ownership(snapshot, document).sections
    levels = sorted(section.level for section in sections)
    has_title = len(levels) > 1 and levels[0] == 1 < levels[1]
    main_level = levels[has_title] if levels else 0
    return [s for s in sections if s.level == main_level or s.basis in (Basis.ANNOTATION, Basis.TABLE)]


def _regions(snapshot: Snapshot, document: Document) -> tuple[Region, ...]:
    if document.role is not Role.INSTRUCTIONS and not may_be_generated(document.text):
        return ()
    return ownership(snapshot, document).regions


def framework_lines(snapshot: Snapshot, document: Document) -> frozenset[int]:
    return frozenset(n for r in _regions(snapshot, document) for n in range(r.first_line, r.last_line + 1))


def is_framework(section: OwnedSection) -> bool:
    return section.owner is Owner.FRAMEWORK


def changed_regions(snapshot: Snapshot, document: Document, new_text: str) -> list[Region]:
    """The regions of a framework or another tool that `new_text` would alter, extend, disown or drop."""
    before = _regions(snapshot, document)
    if not before:
        return []
    new_lines = split_lines(new_text)
    after = [_content(new_lines, r) for r in parse_ownership(new_text, _layers(snapshot, document)).regions]
    # Annotating a section that was the framework's by its heading leaves the section as it was.
    kept = Counter([*after, *(lines[1:] for lines in after if lines and is_annotation(lines[0]))])
    changed = []
    for region in before:
        content = _content(document.lines, region)
        kept[content] -= 1
        if kept[content] < 0:
            changed.append(region)
    return changed


def _content(lines: list[str], region: Region) -> tuple[str, ...]:
    return tuple("\n".join(lines[region.first_line - 1 : region.last_line]).rstrip().split("\n"))


RULES, PREFERENCES = "Rules", "Preferences"
_HEADINGS = {
    RULES: r"(?i)\b(?:rules|conventions|guidelines|instructions|standards|working agreements)\b",
    PREFERENCES: r"(?i)\b(?:preferences|communication|tone|voice|vibe|(?:output|response) style)\b",
}
_ITEM = ("- ", "* ", "+ ", "  ")


def add_block(edits: Edits, path: str, lines: list[str], heading: str = RULES) -> None:
    if not edits.find(path):
        # Cursor ignores a rule file that does not say when it applies.
        header = "---\nalwaysApply: true\n---\n\n" if path.endswith(".mdc") else ""
        edits.create(path, header + "\n".join(lines) + "\n", Role.INSTRUCTIONS, instruction_store(edits.snapshot))
        return
    document = edits.document(path)
    unclosed = unclosed_fence(document.text)
    texts = [text for text in _placements(edits, document, lines, heading) if text.endswith(unclosed)]
    if not texts:
        line = line_at(document.text, len(document.text) - len(unclosed))
        raise Refusal(f"{edits.short(path)}:{line} opens a code block that would swallow the new text. Close it first")
    # If every place is the framework's, the guard gets to ask.
    edits.write(path, next((t for t in texts if not changed_regions(edits.snapshot, document, t)), texts[-1]))


def _placements(edits: Edits, document: Document, lines: list[str], heading: str) -> Iterator[str]:
    sections = ownership(edits.snapshot, document).sections
    ends = [*(section.first_line - 1 for section in sections[1:]), len(document.lines)]
    has_title = sum(section.level == 1 for section in sections) == 1
    for section, end in zip(sections, ends, strict=False):
        # A word more in the heading, or another heading above it, may narrow or reverse what stands under it.
        is_plain = (
            re.fullmatch(_HEADINGS[heading], section.heading) and len(nodes_above(document, section.line)) <= has_title
        )
        if is_plain and section.level > 1 and not is_framework(section):
            yield with_block_after(document, end, lines)
    if len(sections) <= has_title:
        yield with_block_after(document, len(document.lines), lines)
    mark = [ANNOTATIONS[Owner.PROJECT]] if ANNOTATIONS[Owner.PROJECT][:23] in document.text else []
    for level in ("##", "#") if sum(section.level == 1 for section in sections) < 2 else ("#",):
        yield append_block(document.text, "\n".join([*mark, f"{level} {heading}", "", *lines]))


def with_block_after(document: Document, last: int, lines: list[str]) -> str:
    while last >= document.body_line and document.line(last).strip() in ("", "---", "***"):
        last -= 1
    last = free_line(document.text, last, lines[0])
    above = document.line(last)
    joins_list = above.startswith(_ITEM) and lines[0].startswith("- ")
    if joins_list and above[0] in "*+":
        lines = [f"{above[0]}{lines[0][1:]}", *lines[1:]]
    before, after = [""] * (last > 0 and not joins_list), [""] * bool(document.line(last + 1).strip())
    return insert_lines(document.text, last + 1, [*before, *lines, *after])
