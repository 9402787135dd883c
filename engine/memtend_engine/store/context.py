"""What a line of a document stands under."""

from memtend_engine.memo import remembered
from memtend_engine.model import Document
from memtend_engine.text.context import chain_at, chains, context_of, is_title
from memtend_engine.text.outline import Node


@remembered
def chains_of(document: Document) -> dict[int, tuple[Node, ...]]:
    return chains(document.text)


def nodes_above(document: Document, line: int) -> tuple[Node, ...]:
    return chain_at(chains_of(document), line)[:-1]


def context_at(document: Document, line: int) -> str:
    """Without the title of a file such as MEMORY.md or CLAUDE.md, where that only names the file or heads sections."""
    above = nodes_above(document, line)
    if above and is_title(above[0]) and document.stem.partition(".")[0].isupper():
        titles = [chain[0] for chain in chains_of(document).values() if len(chain) == 1 and is_title(chain[0])]
        heads_sections = len(titles) == 1 and any(node.role == "heading" for node in above[1:])
        if heads_sections or document.stem.casefold() in above[0].words.casefold():
            above = above[1:]
    return context_of(above)
