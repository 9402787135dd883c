"""Splitting a memory that covers several topics."""

from memtend_engine.errors import Refusal
from memtend_engine.features.hygiene.topics import topics_of
from memtend_engine.model import Document
from memtend_engine.plans import Edits
from memtend_engine.reading.status import is_retired
from memtend_engine.store.memory_edits import create_memory
from memtend_engine.store.projections import rebased
from memtend_engine.store.resolving import link_to
from memtend_engine.text.context import carried, first_statement
from memtend_engine.text.lines import replace_lines
from memtend_engine.text.outline import LABEL, Node, Section, is_warning, outline, title_of
from memtend_engine.text.sentences import first_sentence


def split_memory(edits: Edits, path: str) -> None:
    """Each topic moves whole, with its heading and with the opening that covered it. A link takes its place."""
    memory = edits.document(path)
    if is_retired(edits.snapshot, memory):
        raise Refusal(f"{memory.file_name} no longer holds, and its parts would look like live memories")
    text, root = memory.text, outline(memory.text, memory.header.end)
    opening, warning = _opening(memory, root)
    topics, moves = topics_of(memory)[1:], []
    for topic in topics:
        last = min(topic.last_line, _closing_line(memory, root, topic) - 1)
        passage = "\n".join(memory.lines[topic.line : last]).strip("\n")
        body = rebased(f"{opening}{memory.line(topic.line)}\n\n{passage}", memory.folder, memory.store.path)
        # The summary is read without the file, so it says what covered the topic.
        scope = warning or memory.description
        summary = f"{scope} ({topic.title})" if scope else carried(first_statement(passage), topic.title)
        new = create_memory(edits, memory.store, topic.title, body, memory.type or "reference", description=summary)
        edits.write(new, f"{edits.text(new)}\nPart of {link_to(edits, edits.document(new), memory)}.\n")
        moves.append((topic.line + 1, last, f"See {link_to(edits, memory, edits.document(new))}."))
    for first, last, pointer in reversed(moves):
        text = replace_lines(text, first, last, ["", pointer, *[""] * (last < len(memory.lines))])
    edits.write(path, text, keep_age=True)


def _opening(memory: Document, root: Node) -> tuple[str, str]:
    """What stands above the topics, and the first warning."""
    nodes = [node for node in (title_of(root) or root).children if node.role != "heading"]
    passages = [memory.text[node.block.start : node.end] for node in nodes]
    warnings = [passage for passage in passages if is_warning(passage)]
    opening = memory.text[nodes[0].block.start : nodes[-1].end] if nodes else ""
    if title := title_of(root):
        opening = f"{memory.line(title.block.line)}\n\n{opening}".rstrip()
    return f"{opening}\n\n" if opening else "", first_sentence(warnings[0]) if warnings else ""


def _closing_line(memory: Document, root: Node, topic: Section) -> int:
    """Where the file's own Why and How to apply begin, if they come last and so seem part of the last topic."""
    node = root
    while node.children and node.children[-1].role == "heading":
        node = node.children[-1]
    closing = [c for c in node.children if c.is_trailer or (c.role == "label" and LABEL.fullmatch(c.words))]
    if not closing or node.block.line < topic.line:
        return topic.last_line + 1
    # Where earlier topics have a Why each, the last one's is its own.
    earlier = memory.lines[topics_of(memory)[0].line : topic.line]
    return topic.last_line + 1 if any(map(LABEL.match, earlier)) else closing[0].block.line
