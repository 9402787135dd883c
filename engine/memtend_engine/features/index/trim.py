"""Ways to make an index smaller without losing what it says."""

from memtend_engine.errors import Refusal
from memtend_engine.features.index.content_blocks import ContentBlock, content_blocks
from memtend_engine.instructions.audience import started_instructions
from memtend_engine.model import Document, Edits, Role, path_from
from memtend_engine.store.index_edits import hook_of
from memtend_engine.store.memory_edits import create_memory
from memtend_engine.store.resolver import resolver
from memtend_engine.text.index import HOOK_LIMIT, LineKind, Priority, format_entry, with_hook
from memtend_engine.text.lines import append_block, join_like, replace_lines
from memtend_engine.text.links import find_links
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.words import shorten


def _locate(index: Document, block: ContentBlock) -> ContentBlock:
    for other in content_blocks(index):
        if other.content == block.content:
            return other
    raise Refusal(f"That block of {index.file_name} has changed since it was found")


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
    hook = hook_of(edits.document(path))
    entry = format_entry(title, path_from(index.folder, path), hook, Priority.FEEDBACK if starred else None)
    edits.write(index_path, replace_lines(index.text, block.first + block.owns_heading, block.last, [entry]))
    edits.note("The moved text will no longer load at start; the agent reads it when the hook calls for it.")


def move_block_to_instructions(edits: Edits, index_path: str, block: ContentBlock) -> None:
    index = edits.document(index_path)
    block = _locate(index, block)
    path = started_instructions(edits)
    section = f"## {block.title if block.owns_heading else 'Standing rules'}\n\n" + "\n".join(block.content).strip("\n")
    edits.write(path, append_block(edits.text(path), section))
    spare_blank = not index.line(block.last + 1).strip() and not index.line(block.first - 1).strip()
    edits.write(index_path, replace_lines(index.text, block.first, block.last + spare_blank, []))


def shorten_hooks(edits: Edits, index_path: str, limit: int = HOOK_LIMIT, only: str | None = None) -> None:
    """Cut long hooks, or just the hook `only`. One that its memory does not repeat is added to it first."""
    index = edits.document(index_path)
    lines = list(index.lines)
    for n, line in enumerate(index.index_lines):
        if line.kind is not LineKind.ENTRY or len(line.hook) <= limit or only not in (None, line.hook):
            continue
        memory = edits.find(resolver(edits.snapshot).resolve(index, line.links[0]) or "")
        if not memory or memory.problem or memory.role is not Role.MEMORY or not is_cuttable(line.text, line.hook):
            continue
        if line.hook.rstrip("…") not in memory.text:
            edits.write(memory.path, append_block(memory.text, f"Summary: {line.hook}"), keep_age=True)
            edits.note("Where a hook said more than its memory, the whole hook is kept in the memory.")
        lines[n] = with_hook(line, shorten(line.hook, limit))
    edits.write(index_path, join_like(index.text, lines))


def is_cuttable(line: str, hook: str) -> bool:
    """Not where the hook leads on to other files, or is several cells of a table."""
    return not find_links(hook) and ".md" not in hook and not (line.startswith("|") and "|" in hook)
