"""The parts of a file that are compared on their own: sentences, and the entries of a file of many facts."""

import re
from bisect import bisect_right
from typing import NamedTuple

from memtend_engine.harnesses.names import USER_MD
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import INDEX_NAME, Document, Role
from memtend_engine.reading.status import retired_lines
from memtend_engine.text.index import LineKind
from memtend_engine.text.lines import line_at, margin
from memtend_engine.text.sentences import Block, Sentence, find_blocks, sentences_of

SEPARATOR = "§"
_LONGEST_LIST = 60
_SECTION_SIGN_ENTRY = lazy_pattern(r"(?:^(?!§[ \t]*$).*\n?)+", re.M)


class Passage(NamedTuple):
    """A bullet, a paragraph, or the text between two `§` lines."""

    path: str
    line: int
    last_line: int
    text: str


@remembered
def sentences(document: Document) -> list[Sentence]:
    return [sentence for block in _blocks(document) for sentence in sentences_of(document.text, block)]


@remembered
def _blocks(document: Document) -> list[Block]:
    if document.role is not Role.INDEX:
        return find_blocks(document.text, document.header.end)
    content = {n for n, line in enumerate(document.index_lines, 1) if line.kind is LineKind.CONTENT}
    return [block for block in find_blocks(document.text) if block.line in content] if content else []


def labels_above(document: Document, line: int) -> list[str]:
    """What introduces a line: its headings below the file's title, its list's lead-in, and the bullets over it."""
    sections = document.sections
    has_title = bool(sections) and [s.level for s in sections].count(1) == sections[0].level == 1
    labels = [s.title for s in sections[has_title:] if s.line < line <= s.last_line]
    blocks = _blocks(document)
    at = bisect_right(blocks, line, key=lambda block: block.line) - 1
    if at < 0 or blocks[at].kind != "item":
        return labels
    indent = margin(document.line(blocks[at].line))
    for block in reversed(blocks[max(0, at - _LONGEST_LIST) : at]):
        written = document.text[block.text_start : block.end].strip()
        if block.kind != "item":
            is_lead_in = block.kind == "paragraph" and written.endswith((":", "：", "**"))
            is_near = not any(block.line < section.line < line for section in sections)
            return [*labels, written.rpartition(". ")[2]] if is_lead_in and is_near else labels
        if margin(document.line(block.line)) < indent:
            indent = margin(document.line(block.line))
            labels.append(written)
    return labels


def holds_entries(document: Document) -> bool:
    """Whether the file is a list of separate facts, rather than one text."""
    if document.role is Role.NOTE:
        return document.file_name in (INDEX_NAME, USER_MD) or is_delimited(document)
    return document.role in (Role.AGENT, Role.INDEX)


def are_read_apart(a: Document, b: Document) -> bool:
    """Whether each is in the store of another agent."""
    return len({a.store.agent, b.store.agent} - {None}) == 2


@remembered
def is_delimited(document: Document) -> bool:
    return document.store.harness == "hermes" or f"\n{SEPARATOR}\n" in document.text


@remembered
def passages_of(document: Document) -> list[Passage]:
    text = document.text
    if is_delimited(document):
        found = []
        line, at = line_at(text, document.header.end), document.header.end
        for match in _SECTION_SIGN_ENTRY.finditer(text, at):
            if written := match[0].strip():
                start = text.index(written, match.start())
                line, at = line + text.count("\n", at, start), start
                found.append(Passage(document.path, line, line + written.count("\n"), " ".join(written.split())))
        return found
    return [
        Passage(document.path, line, line + text.count("\n", start, end), " ".join(text[start:end].split()))
        for kind, _, start, end, line in _blocks(document)
        if kind in ("item", "paragraph") and line not in retired_lines(document)
    ]
