from collections.abc import Iterator
from functools import partial

from memtend_engine.features.index.content_blocks import content_blocks
from memtend_engine.features.index.trim import extract_block, move_block_to_instructions
from memtend_engine.model import Document, Finding, Intent, Role, Rule, Severity, each_document
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.words import counted, shorten


def check(index: Document) -> Iterator[Finding]:
    for block in content_blocks(index):
        text = "\n".join(block.content)
        subject = block.title if block.owns_heading else shorten(first_sentence(text), 40)
        fixes = (
            Intent(
                "Make a memory of it, which will no longer load at start",
                partial(extract_block, index_path=index.path, block=block),
                kind="extract",
                recommended=block.is_reference,
            ),
            Intent(
                "Move it to the instructions, which load at start",
                partial(move_block_to_instructions, index_path=index.path, block=block),
                kind="move-to-instructions",
            ),
        )
        size = counted(sum(bool(line.strip()) for line in block.content), "line")
        what = "standing rules" if block.is_rules else "content"
        message = f"“{subject}” is {size} of {what}, where an index should only point to memories"
        yield Finding(
            index.path,
            block.first,
            subject,
            message,
            fixes if block.is_whole else (),
            about=text,
            cause="The index holds blocks of content, where it should point to memories",
        )


RULE = Rule(
    "index-content",
    Severity.NOTE,
    harm=50,
    summary="The index holds a block of content",
    why="Content in the index uses up the lines that load, and has no file, type or age of its own.",
    check=each_document([Role.INDEX], check),
    known_by_text=True,
)
