"""The text of a merged memory. No line of one goes in among the lines of the other."""

from collections.abc import Collection
from itertools import groupby, pairwise

from memtend_engine.features.overlaps.alignment import Alignment, Side, pieces_of
from memtend_engine.model import Document
from memtend_engine.text.context import inert
from memtend_engine.text.lines import Replacement, append_block, splice
from memtend_engine.text.outline import Node, title_of
from memtend_engine.text.sentences import Block, Sentence
from memtend_engine.text.words import fold

_DEEPEST_HEADING = 6


def _written(text: str, block: Block, chosen: list[Sentence]) -> str:
    """A block with only the chosen sentences, keeping its bullet."""
    gaps = [text[before.end : after.start] for before, after in pairwise(chosen)]
    leads = [text[block.start : block.text_start], *(" " if gap.strip() else gap for gap in gaps)]
    written = (text[sentence.start : sentence.end] for sentence in chosen)
    return "".join(lead + words for lead, words in zip(leads, written, strict=True))


def without(side: Side, gone: Collection[str]) -> Document:
    """The memory without the pieces whose keys are `gone`."""
    text = side.text
    changes: list[Replacement] = []
    for block, group in groupby(pieces_of(side), key=lambda piece: piece.sentence.block):
        found = list(group)
        kept = [piece.sentence for piece in found if piece.key not in gone]
        if not kept:
            # With the gap after it, so that what follows a label or a lead-in moves up to it.
            after = text[block.end :]
            rest = after.lstrip("\n")
            if block.kind == "row" and not (rule := rest.partition("\n")[0]).strip("|:- ") and "|" in rule:
                rest = rest[len(rule) :].lstrip("\n")
            is_last_in_list = block.kind in ("item", "row") and after[: len(after) - len(rest)].endswith("\n\n")
            keeps_gap = is_last_in_list and not text.endswith("\n\n", 0, block.start)
            changes.append((block.start, len(text) - len(rest) - keeps_gap, ""))
        elif len(kept) < len(found):
            changes.append((block.start, block.end, _written(text, block, kept)))
    return side.document.with_text(splice(text, changes).rstrip("\n") + "\n") if changes else side.document


def combined(alignment: Alignment, keep_title: str, other_title: str, *, share_opening: bool) -> str:
    """Each under its own title and description, which may be all that says where it applies."""
    keep, other = alignment.keep, alignment.other
    shared = alignment.shared if share_opening else []
    ours, theirs = (
        (node.end for node in shared[-1]) if shared else (keep.document.header.end, other.document.header.end)
    )
    depth = 1 if title_of(keep.root) else 2
    sections = _as_section(keep, ours, keep_title, depth), _as_section(other, theirs, other_title, depth)
    return "\n\n".join(filter(None, (keep.text[:ours].rstrip("\n"), *sections))) + "\n"


def with_section(alignment: Alignment, other_title: str) -> str:
    """For a survivor that is already a row of such sections."""
    depth, other = alignment.keep.root.children[-1].depth or 2, alignment.other
    return append_block(alignment.keep.text, _as_section(other, other.document.header.end, other_title, depth))


def _headings(node: Node) -> list[Node]:
    return [found for child in node.children if child.role == "heading" for found in (child, *_headings(child))]


def _as_section(side: Side, start: int, title: str, depth: int) -> str:
    """The text from `start` on. `title` is for a text that has none."""
    named = (node for node in side.root.children[:1] if node.role == "heading" and fold(node.words) == fold(title))
    own = title_of(side.root) or next(named, None)
    if own:
        title, start = own.words, own.block.end
    headings = [heading for heading in _headings(side.root) if heading is not own]
    levels = depth + 1 - min((heading.depth for heading in headings), default=0)
    changes = [
        (at := side.text.index("#", h.block.start) - start, at + h.depth, "#" * min(h.depth + levels, _DEEPEST_HEADING))
        for h in headings
    ]
    body, description = splice(side.text[start:], changes).strip("\n"), side.document.description
    if not body and not own:
        return ""
    is_said = fold(description) in (fold(title), fold(body.partition("\n")[0]))
    return "\n\n".join(filter(None, (f"{'#' * depth} {title}", "" if is_said else inert(description), body)))
