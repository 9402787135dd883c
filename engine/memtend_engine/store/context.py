"""What a line of a document stands under."""

from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role
from memtend_engine.text.context import chain_at, chains, context_of, is_title
from memtend_engine.text.outline import Node
from memtend_engine.text.sentences import Sentence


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


def cut_of(document: Document, sentence: Sentence) -> tuple[int, int] | None:
    """The span to take out. None for code, a heading, a lead-in, a table's head, or all that a lead-in leads to."""
    text, block = document.text, sentence.block
    chain = chain_at(chains_of(document), sentence.line)
    is_entry = document.role is Role.INDEX and any(link.line == block.line for link in document.links)
    if block.kind in ("verbatim", "heading") or is_entry or not chain or chain[-1].role != "text":
        return None
    *above, node = chain
    before, after = text[block.text_start : sentence.start], text[sentence.end : block.end]
    if node.block.start > sentence.start or (node.block.start > block.start and not before.strip()):
        return None  # it opens with a label such as "Why:"
    if after.strip():
        return sentence.start, block.end - len(after.lstrip())
    if node.ends_in_colon or (node.children and (node.is_lead_in or not before.strip())):
        return None
    if before.strip():
        return block.text_start + len(before.rstrip()), block.end
    if block.kind == "row":
        previous, following = (document.line(block.line + step).strip() for step in (-1, 1))
        if not previous.startswith("|") or (not previous.strip("|-: ") and not following.startswith("|")):
            return None
    elif "|" in text[block.start : block.end] and block.kind == "paragraph":
        return None  # it may be a table without outer bars
    is_only_child = above and above[-1].children == [node] and (above[-1].role == "label" or above[-1].is_lead_in)
    if is_only_child or len(document.blocks) == 1:
        return None
    end = min(block.end + 1, len(text))
    is_set_off = text.endswith("\n\n", 0, block.start) and text[end : end + 1] in ("", "\n")
    return block.start - is_set_off, end
