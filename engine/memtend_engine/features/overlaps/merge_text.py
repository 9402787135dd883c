"""The text of a merged memory. The two are woven together where that is provably faithful, and else kept apart."""

from collections.abc import Collection, Mapping
from itertools import groupby, pairwise, takewhile

from memtend_engine.features.overlaps.alignment import Alignment, pieces_of
from memtend_engine.features.overlaps.counterparts import Addition, Side
from memtend_engine.model import Document
from memtend_engine.text.lines import Replacement, splice
from memtend_engine.text.outline import Node, placed, title_of, top_warnings, warnings_of
from memtend_engine.text.sentences import Block, Sentence
from memtend_engine.text.terms import terms

_DEEPEST_HEADING = 6


def _written(text: str, block: Block, chosen: list[Sentence], new: Mapping[Sentence, str] | None = None) -> str:
    """A block with only the chosen sentences, keeping its bullet."""
    gaps = [text[before.end : after.start] for before, after in pairwise(chosen)]
    leads = [text[block.start : block.text_start], *(" " if gap.strip() else gap for gap in gaps)]
    written = ((new or {}).get(sentence) or text[sentence.start : sentence.end] for sentence in chosen)
    return "".join(lead + words for lead, words in zip(leads, written, strict=True))


def without(side: Side, gone: Collection[str], new: Mapping[str, str]) -> Document:
    """The memory without the pieces whose keys are `gone`, and with the `new` wording for others."""
    text = side.text
    changes: list[Replacement] = []
    for block, group in groupby(pieces_of(side), key=lambda piece: piece.sentence.block):
        found = list(group)
        kept = [piece.sentence for piece in found if piece.key not in gone]
        reworded = {piece.sentence: new[piece.key] for piece in found if piece.key in new}
        if not kept:
            # With the gap after it, so that what follows a label or a lead-in moves up to it.
            after = text[block.end :]
            rest = after.lstrip("\n")
            if block.kind == "row" and not (rule := rest.partition("\n")[0]).strip("|:- ") and "|" in rule:
                rest = rest[len(rule) :].lstrip("\n")
            is_last_in_list = block.kind in ("item", "row") and after[: len(after) - len(rest)].endswith("\n\n")
            keeps_gap = is_last_in_list and not text.endswith("\n\n", 0, block.start)
            changes.append((block.start, len(text) - len(rest) - keeps_gap, ""))
        elif len(kept) < len(found) or reworded:
            changes.append((block.start, block.end, _written(text, block, kept, reworded)))
    return side.document.with_text(splice(text, changes).rstrip("\n") + "\n") if changes else side.document


def combined(alignment: Alignment, keep_title: str, other_title: str) -> str:
    """The titles are for a text that has none, should it need a section of its own."""
    keep, other = alignment.keep, alignment.other
    if not other.root.children:
        return keep.text
    if not keep.root.children:
        return _head(keep) + other.document.body.strip("\n") + "\n"
    if alignment.is_woven:
        text = _woven(alignment)
        if _is_faithful(alignment, Side(keep.document.with_text(text))):
            return text
    depth = 1 if any(node.depth == 1 for node in keep.body.children if node.role == "heading") else 2
    theirs = _as_section(other, other_title, depth)
    if top_warnings(keep.root):  # it would seem to cover all that came after it
        return f"{_head(keep)}{theirs}\n\n{_as_section(keep, keep_title, depth)}\n"
    return f"{keep.text.rstrip()}\n\n{theirs}\n"


def _head(side: Side) -> str:
    header = side.text[: side.document.header.end].rstrip("\n")
    return f"{header}\n\n" if header else ""


def _headings(node: Node) -> list[Node]:
    return [found for child in node.children if child.role == "heading" for found in (child, *_headings(child))]


def _shifted(text: str, start: int, end: int, headings: list[Node], levels: int) -> str:
    changes = [
        (at := text.index("#", h.block.start) - start, at + h.depth, "#" * min(h.depth + levels, _DEEPEST_HEADING))
        for h in headings
    ]
    return splice(text[start:end], changes)


def _as_section(side: Side, title: str, depth: int) -> str:
    headings = _headings(side.root)
    is_titled = title_of(side.root) is not None
    levels = depth + (not is_titled) - min((heading.depth for heading in headings), default=0)
    body = _shifted(side.text, side.document.header.end, len(side.text), headings, levels).strip("\n")
    return body if is_titled else f"{'#' * depth} {title}\n\n{body}"


def _woven(alignment: Alignment) -> str:
    keep, other, found = alignment.keep, alignment.other, alignment.counterparts
    changes = [
        (ours[0].block.start, ours[-1].end, other.text[theirs[0].block.start : theirs[-1].end])
        for ours, theirs in found.fuller.values()
    ]
    added: dict[int, str] = {}
    last: dict[Node, Node] = {}
    # Where two places meet at one offset, the inner one is filled first.
    for addition in sorted(
        found.additions, key=lambda each: (-each.parent.block.start, each.parent.role == "root", _rank(each.unit[0]))
    ):
        at, before = _place(addition)
        place = before or addition.parent
        added[at] = added.get(at, "") + _with_gap(other, addition, last.get(place, before))
        last[place] = addition.unit[-1]
    if (start := keep.root.children[0].block.start) in added:
        added[start] = added[start].lstrip("\n") + "\n\n"
    text = splice(keep.text, [*changes, *((at, at, new) for at, new in added.items())])
    return text if text.endswith("\n") or text == keep.text else text + "\n"


def _rank(node: Node) -> int:
    """The order within a section: its opening, its labels, a line of related links, and then its subsections."""
    return 3 if node.role == "heading" else 2 if node.is_trailer else 1 if node.role == "label" else 0


def _place(addition: Addition) -> tuple[int, Node | None]:
    """The offset, and the survivor's node that ends there."""
    parent, node = addition.parent, addition.unit[0]
    earlier = list(takewhile(lambda child: _rank(child) <= _rank(node), parent.children))
    if node.role == "heading":
        earlier = parent.children
    bullets = [child for child in earlier if child.block.kind == "item" and not child.is_step]
    before = (bullets if bullets and node.block.kind == "item" and not node.is_step else earlier)[-1:]
    if before:
        return before[0].end, before[0]
    return (parent.children[0].block.start if parent.role == "root" else parent.block.end), None


def _with_gap(other: Side, addition: Addition, earlier: Node | None) -> str:
    parent, unit, sentences = addition
    node = unit[0]
    if node.role == "heading":
        siblings = [child.depth for child in parent.children if child.role == "heading"]
        levels = (siblings[-1] if siblings else max(parent.depth + 1, node.depth)) - node.depth
        return "\n\n" + _shifted(other.text, node.block.start, node.end, [node, *_headings(node)], levels)
    text = _written(other.text, node.block, sentences) if sentences else other.text[node.block.start : unit[-1].end]
    follows_label = other.text[node.block.start - 1 : node.block.start] not in ("\n", "")
    if follows_label and earlier and _is_plain(earlier) and _is_plain(node) and len(parent.children) == 1:
        return f" {_as_sentence(text)}" if earlier.words.rstrip('*_)"”').endswith((".", "!", "?")) else f"\n\n{text}"
    is_one_list = earlier and earlier.block.kind == node.block.kind == "item" and earlier.is_step == node.is_step
    return ("\n" if is_one_list else "\n\n") + (_as_sentence(text) if follows_label else text)


def _is_plain(node: Node) -> bool:
    return node.role == "text" and node.block.kind == "paragraph" and not node.children


def _as_sentence(text: str) -> str:
    """After a label it may start in lower case. Only a common word is safe to capitalise: `pnpm` is a name."""
    first = text.partition(" ")[0]
    return text[0].upper() + text[1:] if first.isalpha() and not any(terms(first)) else text


def _standings(side: Side) -> dict[Sentence, object]:
    """Each sentence with all that it stands under, and a step or a row with the first of its list or table."""
    firsts: dict[Node, Node] = {}
    found: dict[Sentence, object] = {}
    for sentence, node, parents in placed(side.text, side.root):
        above = (side.root, *parents)
        if node is side.body:
            continue
        if node not in firsts:
            firsts.update((each, unit[0]) for unit in side.units(above[-1]) for each in unit)
        warnings = (found for parent in above if parent.role in ("root", "heading") for found in warnings_of(parent))
        covering = (*above, *(found for found in warnings if found.block.start < node.block.start))
        context = tuple(side.words(parent) for parent in covering if parent not in (side.root, side.body))
        is_first = firsts[node] is node
        found[sentence] = context, side.said(sentence), () if is_first else side.words(firsts[node])
    return found


def _is_faithful(alignment: Alignment, merged: Side) -> bool:
    """Whether the merged text, read afresh, has every sentence of both under what it stood under before."""
    keep, counterparts = alignment.keep, alignment.counterparts
    replaced = {sentence for ours, _ in counterparts.fuller.values() for _, sentence in keep.contents(ours)}
    wanted = {standing for sentence, standing in _standings(keep).items() if sentence not in replaced}
    wanted |= {standing for s, standing in _standings(alignment.other).items() if s not in counterparts.twins}
    return wanted <= set(_standings(merged).values())
