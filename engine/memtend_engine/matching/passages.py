"""The parts of a file that are compared on their own: its entries, and the sentences that claim something."""

import re
from bisect import bisect_right
from typing import NamedTuple

from memtend_engine.harnesses.names import USER_MD
from memtend_engine.matching.opposites import inverts_its_list
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import INDEX_NAME, Document, Role, Snapshot
from memtend_engine.reading.status import retired_lines
from memtend_engine.store.index_entries import entries
from memtend_engine.store.projections import projected_lines
from memtend_engine.text.index import LineKind
from memtend_engine.text.lines import line_at, margin
from memtend_engine.text.sentences import Block, Sentence, sentences_of

SEPARATOR = "§"
_LONGEST_LIST = 60
_SECTION_SIGN_ENTRY = lazy_pattern(r"(?:^(?!§[ \t]*$).*\n?)+", re.M)


class Passage(NamedTuple):
    """A sentence, a bullet, a paragraph, or the text between two `§` lines."""

    path: str
    line: int
    text: str
    about: str
    """The file that says it. For a summary in an index, that is the memory and not `path`."""
    last_line: int = 0
    """Of a whole entry."""


def sentences(document: Document) -> list[Sentence]:
    """Of an index, only those of its own content."""
    if document.role is not Role.INDEX:
        return document.sentences
    return [sentence for block in _blocks(document) for sentence in sentences_of(document.text, block)]


@remembered
def _blocks(document: Document) -> list[Block]:
    if document.role is not Role.INDEX:
        return document.blocks
    content = {n for n, line in enumerate(document.index_lines, 1) if line.kind is LineKind.CONTENT}
    return [block for block in document.blocks if block.line in content] if content else []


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
    path, text = document.path, document.text
    if is_delimited(document):
        found = []
        line, at = line_at(text, document.header.end), document.header.end
        for match in _SECTION_SIGN_ENTRY.finditer(text, at):
            if written := match[0].strip():
                start = text.index(written, match.start())
                line, at = line + text.count("\n", at, start), start
                found.append(Passage(path, line, " ".join(written.split()), path, line + written.count("\n")))
        return found
    return [
        Passage(path, line, " ".join(text[start:end].split()), path, line + text.count("\n", start, end))
        for kind, _, start, end, line in _blocks(document)
        if kind in ("item", "paragraph") and line not in retired_lines(document)
    ]


_LONGEST = 400
_LABELLED = lazy_pattern(r"\W*\w+(?: \w+)?\W{0,2}[:：]")
# A report of one moment, a question or a quoted mistake is not a standing claim.
_NOT_STANDING = lazy_pattern(
    r"(?i)\d{4}-\d\d-\d\d|~~|❌|^[│├└]|\?\W*$|\b(?:was|were|had|did|didn't|wasn't|previously|formerly|used to|"
    r"originally|e\.g|for example)\b|^\W*(?:bad|wrong|before|old|example|symptom)\W*:"
)


def is_standing(text: str) -> bool:
    return len(text) <= _LONGEST and not _NOT_STANDING.search(text)


def is_whole(text: str) -> bool:
    """Whether a short text says something by itself, as "Use pnpm, not npm" does and "Status: done" does not."""
    words = [word for word in text.split() if any(map(str.isalnum, word))]
    if _LABELLED.match(text) or text.rstrip("*").endswith((":", "：")):
        return False
    return len(words) > 2 or (not text.isascii() and len(text) > 5 and text.endswith(("。", ".", "！")))


@remembered
def own_statements(document: Document) -> list[Passage]:
    path = document.path
    found = []
    if (field := document.header.field("description")) and is_standing(document.description):
        found.append(Passage(path, field.line, document.description, path))
    skipped = retired_lines(document) | projected_lines(document)
    lead_in = ""
    for sentence in sentences(document):
        kind, text = sentence.block.kind, sentence.text
        if kind == "heading":
            lead_in = text
        elif kind == "paragraph":
            lead_in = text if text.rstrip("*").endswith(":") or text.endswith("**") else ""
        is_inverted = kind == "item" and inverts_its_list(lead_in)
        if kind in ("paragraph", "item") and not is_inverted and sentence.line not in skipped and is_standing(text):
            found.append(Passage(path, sentence.line, text, path))
    return found


def hook_statement(snapshot: Snapshot, document: Document) -> Passage | None:
    entry = entries(snapshot).get(document.path)
    if entry and entry.is_own_entry and len(entry.line.links) == 1 and entry.line.hook:
        return Passage(entry.index_path, entry.number, entry.line.hook, document.path)
    return None


def statements(snapshot: Snapshot, document: Document) -> list[Passage]:
    hook = hook_statement(snapshot, document)
    return [*own_statements(document), hook] if hook and is_standing(hook.text) else own_statements(document)
