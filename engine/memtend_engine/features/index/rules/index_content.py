from collections import Counter
from collections.abc import Iterator
from functools import partial

from memtend_engine.features.index.content_blocks import ContentBlock, content_blocks
from memtend_engine.findings import Finding, Rule, Severity
from memtend_engine.instructions.load import index_load
from memtend_engine.model import Document, Role, Settings, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.text.index import LineKind
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.words import counted, shorten


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for index in snapshot.with_role(Role.INDEX):
        if not index.is_topic_page:
            yield from _findings(index, snapshot.settings)


def _is_worth_moving(index: Document) -> bool:
    """Moved text stops loading. That pays for a lone block among entries, if its own entry will load."""
    kinds = Counter(line.kind for line in index.index_lines)
    return len(content_blocks(index)) == 1 and kinds[LineKind.ENTRY] >= kinds[LineKind.CONTENT]


def _findings(index: Document, settings: Settings) -> Iterator[Finding]:
    for block in content_blocks(index):
        text = "\n".join(block.content)
        subject = block.title if block.owns_heading else shorten(first_sentence(text), 40)
        fixes = (
            Intent(
                "Make a memory of it, which will no longer load at start",
                partial(_extract, path=index.path, block=block),
                kind="extract",
                recommended=block.is_reference and _is_worth_moving(index) and not index_load(index, settings).cut,
            ),
            Intent(
                "Move it to the instructions, which load at start",
                partial(_move_to_instructions, path=index.path, block=block),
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


def _extract(edits: Edits, path: str, block: ContentBlock) -> None:
    from memtend_engine.features.index.block_edits import extract_blocks

    extract_blocks(edits, path, [block])
    edits.note("The moved text will no longer load at start; the agent reads it when its index line calls for it.")


def _move_to_instructions(edits: Edits, path: str, block: ContentBlock) -> None:
    from memtend_engine.features.index.block_edits import move_to_instructions

    move_to_instructions(edits, path, block)


RULE = Rule(
    "index-content",
    Severity.NOTE,
    harm=50,
    summary="The index holds a block of content",
    why="Content in the index uses up the lines that load, and has no file, type or age of its own.",
    check=check,
    known_by_text=True,
)
