"""Moving blocks of content out of an index, without losing what they say."""

import re
from collections.abc import Callable, Sequence

from memtend_engine.errors import Refusal
from memtend_engine.features.index.content_blocks import ContentBlock, content_blocks, with_entries
from memtend_engine.instructions.audience import started_instructions
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, path_from
from memtend_engine.plans import Edits
from memtend_engine.store.context import chains_of, context_at
from memtend_engine.store.customs import habits
from memtend_engine.store.index_entries import IndexLoad, measure
from memtend_engine.store.memory_edits import create_memory
from memtend_engine.text.context import first_statement
from memtend_engine.text.index import HOOK_LIMIT, LIST_ITEM, Priority, format_entry
from memtend_engine.text.lines import append_block, join_like, margin, replace_lines
from memtend_engine.text.terms import terms
from memtend_engine.text.words import listed, shorten, slug

_LABEL = r"(?:[-*+]|\d+[.)])\s+(?:\*\*([^*]{1,40})\*\*|([^:*\n]{1,40}):\s)"
ASIDE = lazy_pattern(r"\s\([^()]*\)")
_CLAUSE_END = r"\s[—–+-]\s|[:;,]\s"
_NAME_WORDS = 6


def extract_blocks(
    edits: Edits,
    index_path: str,
    blocks: Sequence[ContentBlock],
    is_needed: Callable[[IndexLoad, ContentBlock], bool] = lambda load, block: True,
) -> int:
    """Give each block in turn a memory and an entry, if that is needed at the load so far. Returns how many."""
    snapshot, index = edits.snapshot, edits.document(index_path)
    entries: dict[ContentBlock, str] = {}
    lines = list(index.index_lines)
    for block in (_locate(index, block) for block in blocks):
        if block not in entries and is_needed(measure(index, lines, snapshot.settings), block):
            entries[block] = _make_memory(edits, index, block)
            lines = with_entries(snapshot, index, entries)
    edits.write(index_path, join_like(index.text, [line.text for line in lines]))
    return len(entries)


def move_to_instructions(edits: Edits, index_path: str, block: ContentBlock) -> None:
    index = edits.document(index_path)
    block = _locate(index, block)
    path = started_instructions(edits)
    heading = _heading_of(index, block) or ("Standing rules" if block.is_rules else "Notes")
    level = "#" if sum(section.level == 1 for section in edits.document(path).sections) > 1 else "##"
    section = f"{level} {heading}\n\n" + "\n".join(block.content).strip("\n")
    edits.write(path, append_block(edits.text(path), section))
    spare_blank = not index.line(block.last + 1).strip() and not index.line(block.first - 1).strip()
    edits.write(index_path, replace_lines(index.text, block.first, block.last + spare_blank, []))


def _locate(index: Document, block: ContentBlock) -> ContentBlock:
    """Two headings may hold the same lines."""
    same = [other for other in content_blocks(index) if other.content == block.content]
    if not same:
        raise Refusal(f"That block of {index.file_name} has changed since it was found")
    return min(same, key=lambda other: (other.title != block.title, abs(other.first - block.first)))


def _make_memory(edits: Edits, index: Document, block: ContentBlock) -> str:
    """Returns its entry. The heading goes with the text, since it may say that all of it is disabled or planned."""
    text = "\n".join(block.content).strip("\n")
    heading, opening = _heading_of(index, block), first_statement(text)
    title = heading or shorten(opening, 50) or "Notes from the index"
    hook = shorten(_labels(block) or opening, HOOK_LIMIT)
    kind = "feedback" if block.is_rules else "reference"
    stem = habits(edits.snapshot, index.store).stem_for(
        subject_of(_nearest_heading(index, block) or opening or title), kind
    )
    body = f"# {heading}\n\n{text}" if heading else text
    path = create_memory(edits, index.store, title, body, kind, description=hook, stem=stem, indexed=False)
    # An unstarred line among starred ones would be out of order; a store without stars gets none.
    starred = block.is_rules and any(line.priority for line in index.index_lines)
    return format_entry(title, path_from(index.folder, path), hook, Priority.FEEDBACK if starred else None)


def _heading_of(index: Document, block: ContentBlock) -> str:
    """All that the block stands under."""
    first = block.first + block.owns_heading
    return context_at(index, next(n for n in range(first, block.last + 1) if n in chains_of(index) or n == block.last))


def _nearest_heading(index: Document, block: ContentBlock) -> str:
    around = (s.title for s in reversed(index.sections) if s.level > 1 and s.line <= block.first <= s.last_line)
    return next(around, "")


def _labels(block: ContentBlock) -> str:
    """What a list covers, where its first item would hide the others. Labels like “Method” or “Before” tell nothing."""
    labels = [(match[1] or match[2]).strip(": ") for line in block.content if (match := re.match(_LABEL, line))]
    items = sum(bool(LIST_ITEM.match(line)) and not margin(line) for line in block.content)
    phrases = list(dict.fromkeys(label for label in labels if " " in label))
    return listed(phrases, 4) if len(phrases) > max(1, items / 2) else ""


def subject_of(title: str) -> str:
    """Its subject, in whole words. The asides, dates and status that follow that would soon be out of date."""
    first, *clauses = re.split(_CLAUSE_END, ASIDE.sub("", title))
    words = first.split()
    for clause in clauses:
        is_status = clause.isupper() or re.search(r"\b\d+\b", clause)
        if is_status or (len(words) > 1 and not _is_short([*words, clause])):
            break
        words += clause.split()
    while len(words) > 1 and not _is_short(words):
        words.pop()
        while len(words) > 1 and not any(terms(words[-1])):
            words.pop()
    return " ".join(words)


def _is_short(words: list[str]) -> bool:
    return slug(" ".join(words), _NAME_WORDS + 1).count("-") < _NAME_WORDS
