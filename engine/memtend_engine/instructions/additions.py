"""Adding to a file that a harness loads, in a section that is the project's to change."""

import re
from collections.abc import Iterator

from memtend_engine.instructions.audience import instruction_store
from memtend_engine.instructions.ownership import framework_changes, is_framework, ownership
from memtend_engine.model import Document, Role
from memtend_engine.plans import Edits
from memtend_engine.store.context import nodes_above
from memtend_engine.text.context import free_line
from memtend_engine.text.lines import append_block, insert_lines
from memtend_engine.text.ownership import ANNOTATIONS, Owner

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
    texts = list(_placements(edits, document, lines, heading))
    # If every place is the framework's, the guard gets to ask.
    edits.write(path, next((t for t in texts if not framework_changes(edits.snapshot, document, t)), texts[-1]))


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
