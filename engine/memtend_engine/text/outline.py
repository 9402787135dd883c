"""Markdown as headed sections, and as a tree of what stands under each heading, label, lead-in and list item."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile
from typing import Literal, NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.code import without_blocks
from memtend_engine.text.frontmatter import parse_header
from memtend_engine.text.lines import line_at
from memtend_engine.text.sentences import Block, Sentence, find_blocks, sentences_of
from memtend_engine.text.word_lists import RETIRED

LABEL = lazy_pattern(r"\**(Why|How to apply)\**:\**\s*", re.I)
_TRAILER = lazy_pattern(r"(?i)\W*(?:related|see also)\b")
_BOLD_LINE = lazy_pattern(r"\*\*[^*\n]{0,80}[^*\n.!?]\*\*:?\s*")
_UNDERLINE = lazy_pattern(r"\n(?:={3,}|-{3,})[ \t]*(?=\n|\Z)")
_DIVIDER = lazy_pattern(r"^[ \t]*(?:[-*_]{3,}|§)[ \t]*$", re.M)
_POINTS_DOWN = lazy_pattern(r"(?i)\b(?:following|follows|below|these)\b[^.!?]*\W*$")
_WARNING = lazy_pattern(
    rf"(?i)^[\s>*_(\[!]*(?:[⚠🚨⛔🛑]|(?:warning|caution|danger|abandoned|{RETIRED}"
    r"|rejected|withdrawn|reverted|historical|draft|untested|unverified|not yet|no longer|only (?:for|on|in))\b)"
    r"|\b(?:appl(?:ies|y) only|only appl(?:ies|y)|this (?:file|note|memory|page|plan|document) (?:is|was|has|no))\b"
)
_COVERS_THE_REST = lazy_pattern(
    r"(?i)\b(?:(?:any|none|all) of (?:this|these|the following|what follows)|(?:every|no|any)thing (?:below|here)"
    r"|(?:steps|advice|rules|notes|commands|plan|sections?|text|rest) below)\b"
)
_DEEPEST = 40
_LONGEST_WARNING = 600
_OPENING_BLOCKS = 3


@dataclass(eq=False)
class Node:
    """A block and all that stands under it, which ends at `end`.

    A label is a line in bold, or just the "Why:" that opens a paragraph. It reaches to the next label or heading.
    """

    role: Literal["root", "heading", "label", "text"]
    block: Block
    words: str
    """The block's own text, without its bullet or hashes."""
    end: int
    depth: int = 0
    """The level of a heading, or the indent of other text."""
    is_step: bool = False
    is_cut_off: bool = False
    """Whether a divider stands above it, or it is a closing "See also", so that only headings reach it."""
    children: list["Node"] = field(default_factory=list)

    @property
    def ends_in_colon(self) -> bool:
        return self.block.kind in ("paragraph", "item") and self.words.rstrip("*_ ").endswith((":", "："))

    @property
    def leads_siblings(self) -> bool:
        """A bullet that ends in a colon and has nothing nested under it leads the bullets after it."""
        is_open = self.block.kind == "item" and self.ends_in_colon
        return is_open and all(node.block.kind == "item" and node.depth == self.depth for node in self.children[:1])

    @property
    def is_lead_in(self) -> bool:
        """Whether it plainly introduces what is under it. Any paragraph above a list may, so it is its parent."""
        if self.role != "text" or not self.children:
            return False
        return self.block.kind == "item" or self.ends_in_colon or bool(_POINTS_DOWN.search(self.words[-200:]))

    @property
    def is_trailer(self) -> bool:
        return self.block.kind == "paragraph" and bool(_TRAILER.match(self.words))


class Placed(NamedTuple):
    """A sentence of `node`, and the nodes that it stands under, the outermost first."""

    sentence: Sentence
    node: Node
    above: tuple[Node, ...]


def outline(text: str, start: int = 0) -> Node:
    root = Node("root", Block("paragraph", start, start, start, 0), "", start)
    stack = [root]
    for node in _nodes(text, start):
        gap = text[root.end : node.block.start]
        node.is_cut_off = node.is_trailer or (len(gap) > 2 and bool(_DIVIDER.search(gap)))
        while len(stack) > _DEEPEST or not _governs(stack[-1], node, gap):
            stack.pop()
        stack[-1].children.append(node)
        for parent in stack:
            parent.end = node.end
        stack.append(node)
    return root


def _nodes(text: str, start: int) -> Iterator[Node]:
    for block in find_blocks(text, start):
        words, marker = text[block.text_start : block.end], text[block.start : block.text_start]
        is_plain = block.kind == "paragraph" and not marker
        if block.kind == "heading":
            yield Node("heading", block, words, block.end, marker.count("#"))
        elif is_plain and "\n" not in words and (underline := _UNDERLINE.match(text, block.end)):
            yield Node("label", block, words, underline.end())
        elif is_plain and _BOLD_LINE.fullmatch(words):
            yield Node("label", block, words, block.end)
        elif is_plain and (label := LABEL.match(words)):
            at = block.start + label.end()
            yield Node("label", block._replace(end=at), label[0], at)
            if at < block.end:
                rest = block._replace(start=at, text_start=at, line=block.line + label[0].count("\n"))
                yield Node("text", rest, words[label.end() :], block.end)
        else:
            written = text[block.start : block.end]
            is_step = block.kind == "item" and marker.lstrip(" \t>")[0].isdigit()
            yield Node("text", block, words, block.end, len(written) - len(written.lstrip(" \t>")), is_step)


def _governs(parent: Node, node: Node, gap: str) -> bool:
    if parent.role == "root":
        return True
    if parent.role == "heading":
        return node.role != "heading" or node.depth > parent.depth
    if node.role != "text" or node.is_cut_off:
        return False
    if parent.role == "label":
        return True
    kind, is_awaited = node.block.kind, parent.ends_in_colon and not parent.children
    runs_on = kind == "paragraph" and gap == "\n" and not node.ends_in_colon
    if kind == "item" and node.depth == parent.depth and parent.leads_siblings:
        return is_awaited or not node.ends_in_colon
    if parent.block.kind == "item":
        return node.depth > parent.depth or runs_on or (is_awaited and kind in ("verbatim", "row"))
    if parent.block.kind != "paragraph":
        return False
    if kind != "paragraph":
        return node.depth >= parent.depth or (is_awaited and parent.depth <= 2 and kind != "item")
    return is_awaited or runs_on or (parent.ends_in_colon and node.depth > parent.depth)


def placed(text: str, node: Node, above: tuple[Node, ...] = ()) -> Iterator[Placed]:
    """Every sentence at or under `node`, in order."""
    if node.role != "root":
        for sentence in sentences_of(text, node.block):
            yield Placed(sentence, node, above)
        above = (*above, node)
    for child in node.children:
        yield from placed(text, child, above)


def title_of(root: Node) -> Node | None:
    """A first-level heading that covers the whole text."""
    only = root.children[0] if len(root.children) == 1 else None
    return only if only and only.role == "heading" and only.depth == 1 else None


def is_warning(words: str) -> bool:
    """Whether a text that opens a file limits or withdraws all that follows."""
    return any(cue.search(words[:_LONGEST_WARNING]) for cue in (_WARNING, _COVERS_THE_REST))


def warnings_of(section: Node) -> list[Node]:
    """Those that open a file or a section, or say near its start that they cover the rest of it."""
    said = (node for node in section.children if node.role != "heading" and not node.words.startswith("<!--"))
    opening = list(islice(said, _OPENING_BLOCKS))
    first = list(takewhile(lambda node: is_warning(node.words), opening))
    return first + [node for node in opening[len(first) :] if _COVERS_THE_REST.search(node.words[:_LONGEST_WARNING])]


HEADING = lazy_pattern(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_PAST_HEADING = lazy_pattern(rf"(?i)\b(?:{RETIRED}|archived?|stale|histor\w+|timeline|changelog)\b")
_LONGEST_LABEL = 32


class Section(NamedTuple):
    """`last_line` is the line before the next heading of the same level or higher."""

    title: str
    level: int
    line: int
    last_line: int


def find_sections(text: str) -> list[Section]:
    lines = without_blocks(text).removesuffix("\n").split("\n")
    end = parse_header(text).end
    first = line_at(text, end) if end else 1
    sections: list[Section] = []
    unclosed: list[int] = []
    for number, line in enumerate(lines[first - 1 :], first):
        if "#" in line[:4] and (match := HEADING.match(line)):
            level = len(match[1])
            while unclosed and sections[unclosed[-1]].level >= level:
                closed = unclosed.pop()
                sections[closed] = sections[closed]._replace(last_line=number - 1)
            unclosed.append(len(sections))
            sections.append(Section(heading_title(match[2]), level, number, len(lines)))
    return sections


def heading_title(written: str) -> str:
    title = written.strip()
    bare = title.rstrip("#")
    return bare.rstrip() if bare.endswith(" ") else title


def is_past_heading(title: str) -> bool:
    """Such as Archived. A longer heading is a sentence that happens to use the word."""
    match = _PAST_HEADING.search(title)
    return match is not None and (len(title) < _LONGEST_LABEL or not any(map(str.isalpha, title[: match.start()])))
