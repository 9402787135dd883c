"""Ways to make an index smaller without losing what it says."""

import re

from memtend_engine.errors import Refusal
from memtend_engine.features.index.content_blocks import ContentBlock, content_blocks
from memtend_engine.instructions.audience import started_instructions
from memtend_engine.model import Document, Edits, path_from
from memtend_engine.store.entry_wording import hook_of
from memtend_engine.store.memory_edits import create_memory
from memtend_engine.text.index import Priority, format_entry
from memtend_engine.text.index_shapes import LIST_ITEM
from memtend_engine.text.lines import append_block, margin, replace_lines
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.words import listed, shorten

_LABEL = re.compile(r"(?:[-*+]|\d+[.)])\s+(?:\*\*([^*]{1,40})\*\*|([^:*\n]{1,40}):\s)")


def _locate(index: Document, block: ContentBlock) -> ContentBlock:
    for other in content_blocks(index):
        if other.content == block.content:
            return other
    raise Refusal(f"That block of {index.file_name} has changed since it was found")


def _hook_for(block: ContentBlock) -> str:
    """What a list covers, by its items' labels. Its first item alone would hide the others."""
    labels = [(match[1] or match[2]).strip(": ") for line in block.content if (match := _LABEL.match(line))]
    items = sum(bool(LIST_ITEM.match(line)) and not margin(line) for line in block.content)
    return listed(list(dict.fromkeys(labels)), 6) if len(labels) > max(1, items / 2) else ""


def extract_block(edits: Edits, index_path: str, block: ContentBlock) -> None:
    """Move a block into a memory of its own, and leave a pointer where it stood."""
    index = edits.document(index_path)
    block = _locate(index, block)
    body = "\n".join(block.content).strip("\n")
    title = block.title if block.owns_heading else shorten(first_sentence(body), 50) or "Notes from the index"
    kind = "feedback" if block.is_rules else "reference"
    path = create_memory(edits, index.store, title, body, kind, indexed=False)
    # An unstarred line among starred ones would be out of order; a store without stars gets none.
    starred = block.is_rules and any(line.priority for line in index.index_lines)
    hook = _hook_for(block) or hook_of(edits.document(path))
    entry = format_entry(title, path_from(index.folder, path), hook, Priority.FEEDBACK if starred else None)
    edits.write(index_path, replace_lines(index.text, block.first + block.owns_heading, block.last, [entry]))
    edits.note("The moved text will no longer load at start; the agent reads it when its index line calls for it.")


def move_block_to_instructions(edits: Edits, index_path: str, block: ContentBlock) -> None:
    index = edits.document(index_path)
    block = _locate(index, block)
    path = started_instructions(edits)
    section = f"## {block.title if block.owns_heading else 'Standing rules'}\n\n" + "\n".join(block.content).strip("\n")
    edits.write(path, append_block(edits.text(path), section))
    spare_blank = not index.line(block.last + 1).strip() and not index.line(block.first - 1).strip()
    edits.write(index_path, replace_lines(index.text, block.first, block.last + spare_blank, []))
