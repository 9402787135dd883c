"""The text of a merged memory: the survivor's own layout, with the other's sentences where they belong."""

import re
from collections.abc import Collection
from itertools import groupby, pairwise, zip_longest

from memtend_engine.features.overlaps.alignment import LABEL, pieces_of
from memtend_engine.model import Document
from memtend_engine.text.lines import splice
from memtend_engine.text.sentences import Block, Sentence
from memtend_engine.text.terms import terms
from memtend_engine.text.words import fold

_TRAILER = re.compile(r"(?i)\W*(?:related|see also)\b")


def _label(text: str, block: Block) -> str:
    match = LABEL.match(text, block.text_start) if block.kind == "paragraph" else None
    return match[1].lower() if match else ""


def _written(text: str, block: Block, chosen: list[Sentence]) -> str:
    """A block with only the chosen sentences, keeping its bullet or label."""
    label = LABEL.match(text, block.text_start)
    lead = text[block.start : label.end() if label and chosen[0].start >= label.end() else block.text_start]
    parts = [text[chosen[0].start : chosen[0].end]]
    for before, sentence in pairwise(chosen):
        gap = text[before.end : sentence.start]
        parts += [" " if gap.strip() else gap, text[sentence.start : sentence.end]]
    return (lead if lead.strip() else text[block.start : block.text_start]) + "".join(parts)


def _as_sentence(text: str) -> str:
    """After a label it may start in lower case. Only a common word is safe to capitalise: `pnpm` is a name."""
    first = text.partition(" ")[0]
    return text[0].upper() + text[1:] if first.isalpha() and not any(terms(first)) else text


def without_sentences(document: Document, dropped: Collection[str]) -> str:
    text = document.text
    changes = []
    for block, group in groupby(pieces_of(document), key=lambda sentence: sentence.block):
        found = list(group)
        kept = [sentence for sentence in found if sentence.text not in dropped]
        if not kept:
            stands_apart = text.startswith("\n\n", block.end) and text.endswith("\n\n", 0, block.start)
            changes.append((block.start, block.end + 1 + stands_apart, ""))
        elif kept != found:
            changes.append((block.start, block.end, _written(text, block, kept)))
    return splice(text, changes).rstrip("\n") + "\n" if changes else text


class _Layout:
    """Where the survivor has room for each kind of text."""

    def __init__(self, document: Document) -> None:
        text = document.text
        blocks = list(dict.fromkeys(sentence.block for sentence in pieces_of(document)))
        self.end = self.opening = max(len(text.rstrip()), document.header.end - 1)
        self.sections: dict[str, int] = {}
        self.labels: dict[str, Block] = {}
        title = None
        at = max(document.header.end - 1, 0)
        for block in blocks:
            words, label = text[block.text_start : block.end], _label(text, block)
            if block.kind == "heading":
                title = fold(words)
            if label:
                self.labels.setdefault(label, block)
            ends_opening = label or text.startswith("##", block.start) or _TRAILER.match(words)
            if ends_opening and block is not blocks[0]:
                self.opening = min(self.opening, at)
            at = block.end
            if title is not None:
                self.sections[title] = at
        self.item_ends = {block.end for block in blocks if block.kind == "item"}


def combined(keep: Document, other: Document, taken: list[Sentence], summary: str = "") -> str:
    """A Why joins the Why, and a section its namesake. Other text goes with the opening; new sections go last."""
    layout, text = _Layout(keep), other.text
    chosen = {block: list(group) for block, group in groupby(taken, key=lambda sentence: sentence.block)}
    additions: dict[int, str] = {layout.opening: f"\n\n{summary}"} if summary else {}
    joined: dict[int, str] = {}
    last_kind = dict.fromkeys(layout.item_ends - additions.keys(), "item")
    closing = ""
    at: int | None = layout.opening
    waiting: list[Block] = []
    new_depth = 0  # inside a section that the survivor lacks, everything stays together
    blocks = list(dict.fromkeys(sentence.block for sentence in pieces_of(other)))
    for block, below in zip_longest(blocks, blocks[1:]):
        label = "" if new_depth else _label(text, block)
        if block.kind == "heading":
            is_title = block is blocks[0] and text.startswith("# ", block.start)
            depth = block.text_start - block.start
            if not new_depth or depth <= new_depth:
                at = layout.opening if is_title else layout.sections.get(fold(text[block.text_start : block.end]))
                new_depth = depth if at is None else 0
            waiting = [*(b for b in waiting if b.text_start - b.start < depth), block] if at is None else []
            is_empty = below is None or (below.kind == "heading" and below.text_start - below.start <= depth)
            if is_empty and waiting:  # it is all that its section says
                closing += "".join(f"\n\n{text[b.start : b.end]}" for b in waiting)
                waiting, last_kind[-1] = [], "heading"
            continue
        if label:
            at = layout.labels[label].end if label in layout.labels else None
        if block not in chosen:
            continue
        written = _written(text, block, chosen[block])
        if label and at is not None and at not in layout.item_ends:
            joined[at] = f"{joined.get(at, '')} {_as_sentence(LABEL.sub('', written, count=1))}".rstrip()
            continue
        gap = "\n" if block.kind == "item" == last_kind.get(-1 if at is None else at) and not waiting else "\n\n"
        last_kind[-1 if at is None else at] = block.kind
        if at is None:
            closing += "".join(f"\n\n{text[b.start : b.end]}" for b in waiting) + gap + written
            waiting = []
        else:
            additions[at] = additions.get(at, "") + gap + written
    additions[layout.end] = additions.get(layout.end, "") + closing
    merged = splice(keep.text, [(n, n, joined.get(n, "") + additions.get(n, "")) for n in {*joined, *additions}])
    return merged if merged.endswith("\n") or merged == keep.text else merged + "\n"
