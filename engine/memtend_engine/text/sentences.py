"""Markdown as blocks and sentences, each with its place in the text."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.code import code_spans
from memtend_engine.text.lines import line_at

BlockKind = Literal["paragraph", "item", "heading", "row", "verbatim"]
_MARKER = lazy_pattern(r"[ \t>]*+(?:(?P<item>(?:[-*+]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\] )?)|(?P<heading>#{1,6}[ \t]+))?")
_RULE = lazy_pattern(r"[\s|:*_=§>-]*")
_END = lazy_pattern(r"[.!?。！？](?:(?<=[。！？])|(?<!\b[a-z]\.[a-z]\.)(?<!\bvs\.)[)\"'”*_]{0,3}(?=\s+[^\sa-z]))")
_BARE_LABEL = lazy_pattern(r"\*\*[^*\n]{1,30}(?::\*\*|\*\*:)[ \t]*")
_OPENING_LENGTH = 4_000
_WRAPS_FROM = 55
_WRAP = lazy_pattern(r"\n(?<!\n\n)[ \t]*+(?=[a-z])")
CELL_BREAK = lazy_pattern(r"(?<!\\)\|")


class Block(NamedTuple):
    """`start` is where its first line starts, and `text_start` is after the bullet or hashes."""

    kind: BlockKind
    start: int
    text_start: int
    end: int
    line: int

    def lines(self, text: str) -> range:
        return range(self.line, self.line + text.count("\n", self.start, self.end) + 1)


class Sentence(NamedTuple):
    """`text` is on one line; `start` and `end` are offsets of it as written."""

    text: str
    start: int
    end: int
    line: int
    block: Block


def find_blocks(text: str, start: int = 0) -> list[Block]:
    """Code fences and comments are verbatim. Blank lines and rules belong to no block."""
    spans = code_spans(text) if "```" in text or "<!--" in text or "~~~" in text else []
    closes = {span.start: span.end for span in spans if span.kind != "inline"}
    blocks: list[Block] = []
    at, number, verbatim_until, previous = start, text.count("\n", 0, start), 0, ""
    for line in text[start:].split("\n"):
        end, number = at + len(line), number + 1
        marker = _MARKER.match(line)
        assert marker
        if at < verbatim_until:
            blocks[-1] = blocks[-1]._replace(end=end)
        elif close := closes.get(at) or closes.get(end - len(line.lstrip())):
            blocks.append(Block("verbatim", at, at, end, number))
            verbatim_until = close
        elif not _RULE.fullmatch(line):
            kind: BlockKind = "item" if marker["item"] else "heading" if marker["heading"] else "paragraph"
            kind = "row" if line.lstrip().startswith("|") else kind
            if kind == "paragraph" and blocks and blocks[-1].end == at - 1 and _continues(blocks[-1], previous, line):
                blocks[-1] = blocks[-1]._replace(end=end)
            else:
                blocks.append(Block(kind, at, at + marker.end(), end, number))
        at, previous = end + 1, line
    return blocks


def _continues(block: Block, previous: str, line: str) -> bool:
    if block.kind not in ("paragraph", "item") or line.startswith(("**Why", "**How to apply")):
        return False
    return len(previous) >= _WRAPS_FROM or line[0] in " \t" or line.lstrip("> ")[:1].islower()


def sentences_of(text: str, block: Block) -> Iterator[Sentence]:
    """A heading, a table row and a verbatim block are one sentence each."""
    at, line = block.text_start, block.line
    ends = []
    if block.kind in ("paragraph", "item"):
        ticks = bold = 0
        counted = at
        for match in _END.finditer(text, at, block.end):
            ticks += text.count("`", counted, match.end())
            bold += text.count("**", counted, match.end())
            counted = match.end()
            if not ticks % 2 and not bold % 2:
                ends.append(counted)
    for end in (*ends, block.end):
        written = text[at:end]
        if words := written.split():
            lead = len(written) - len(written.lstrip())
            first_line = line + written.count("\n", 0, lead)
            yield Sentence(" ".join(words), at + lead, at + len(written.rstrip()), first_line, block)
        at, line = end, line + written.count("\n")


def find_sentences(text: str, start: int = 0) -> list[Sentence]:
    return [sentence for block in find_blocks(text, start) for sentence in sentences_of(text, block)]


def sentence_to_a_line(text: str) -> str:
    """The same sentence ends, found without blocks or offsets. Far quicker, and enough to count and look up by."""
    return _END.sub("\n", _WRAP.sub(" ", text))


def first_sentence(text: str) -> str:
    """The opening statement of a body, without its marks. Prose comes before a heading; code and labels never do."""
    text = text[:_OPENING_LENGTH]
    blocks = [b for b in find_blocks(text) if b.kind != "verbatim" and _says_something(text[b.text_start : b.end])]
    block = min(blocks, key=lambda b: b.kind not in ("paragraph", "item"), default=None)
    if block is None:
        return ""
    sentence = next(sentences_of(text, block))
    return " ".join(text[sentence.start : sentence.end].replace("\n>", "\n").replace("**", "").split())


def _says_something(written: str) -> bool:
    return any(map(str.isalnum, written)) and not _BARE_LABEL.fullmatch(written)


@lru_cache(maxsize=16)
def _placed(text: str) -> tuple[list[int], list[Sentence]]:
    found = find_sentences(text)
    return [sentence.start for sentence in found], found


def sentence_at(text: str, offset: int) -> Sentence:
    """The sentence that holds `offset`. In code, or outside any sentence, its line stands in for one."""
    starts, found = _placed(text)
    sentence = found[max(0, bisect_right(starts, offset) - 1)] if found else None
    if sentence and sentence.start <= offset < sentence.end and sentence.block.kind != "verbatim":
        return sentence
    start, end = text.rfind("\n", 0, offset) + 1, (text + "\n").find("\n", offset)
    line = line_at(text, offset)
    return Sentence(" ".join(text[start:end].split()), start, end, line, Block("verbatim", start, start, end, line))


def table_cells(line: str) -> list[str]:
    return [cell.strip() for cell in CELL_BREAK.split(line.strip().removeprefix("|").removesuffix("|"))]


def as_cell(text: str) -> str:
    """With its bars escaped, so that it stays one cell of a table."""
    return CELL_BREAK.sub(r"\\|", text)
