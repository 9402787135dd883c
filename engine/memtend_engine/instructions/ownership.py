"""Which sections of the instructions belong to the framework, and whether a change would touch one."""

from collections import Counter

from memtend_engine.harnesses.names import AGENTS_FILES, CLAUDE_FILES
from memtend_engine.instructions.audience import first_present
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.text.generated import Region, may_be_generated
from memtend_engine.text.lines import split_lines
from memtend_engine.text.ownership import (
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


def framework_changes(snapshot: Snapshot, document: Document, new_text: str) -> list[str]:
    return [region.name for region in changed_regions(snapshot, document, new_text)]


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
