"""Text that another tool writes again: blocks between markers, and whole files that say they are generated."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.code import code_spans, without_blocks
from memtend_engine.text.frontmatter import parse_header
from memtend_engine.text.lines import line_at
from memtend_engine.text.word_lists import DO_NOT
from memtend_engine.text.words import shorten

# These installers replace everything after a start marker whose end is missing.
_INSTALLER_EDGE = lazy_pattern(
    r"<!--\s*(?:[\w-]{0,40}MANAGED[-_ ](START|BEGIN|END)|[A-Z]{2,20}:[\w-]{1,60}-(start|end))\b"
)
_WORD = lazy_pattern(r"[^\W_]+")
_OPENERS, _CLOSERS = frozenset({"start", "begin"}), frozenset({"end", "stop"})
# Markers that fence off the owner's own text, or only steer a formatter. We regenerate our own blocks ourselves.
_OWNERS_WORDS = frozenset({"manual", "custom", "user", "preserve", "keep"})
_NOT_A_GENERATOR = _OWNERS_WORDS | {"ignore", "markdownlint", "cspell", "vale", "memtend", "example"}
_TAG_LINE = lazy_pattern(r"^<(/?)([A-Za-z][\w-]{0,60})(?: [^<>\n]{0,200})?>[ \t]*$", re.M)
# People structure their own prompts with tags too, so another tag counts only if its block says that it is generated.
_TOOL_TAGS = frozenset({"claude-mem-context", "laravel-boost-guidelines", "skills_system"})
_GENERATED = r"(?:auto(?:matically)?[- ]?generated|generated (?:automatically|by|from|with|file\b))"
_HANDS_OFF = rf"(?:(?:{DO_NOT}) (?:hand-|manually )?(?:edit|modify)|(?:be|are|get) (?:overwritten|lost))"
_SAYS_GENERATED = lazy_pattern(
    rf"(?i){_GENERATED}|@generated|{_HANDS_OFF}(?: this file| by hand| manually| directly|\W*$)"
)
_VISIBLE_BANNER = lazy_pattern(
    rf"(?im)^\W{{0,12}}(?:(?:note|warning|important)\W{{1,6}})?(?:"
    rf"this (?:file|document|page|index) (?:is|was|has been) (?:{_GENERATED}|generated\b.{{0,200}}{_HANDS_OFF})"
    rf"|{_GENERATED}.{{0,200}}{_HANDS_OFF}|{_HANDS_OFF}(?: this file| by hand)?\W{{1,6}}(?:it is )?{_GENERATED}).*"
)
_INVITES_EDITS = lazy_pattern(r"(?i)edit freely|feel free|safe to (?:edit|modify)|starting point|edit as needed")
_ABOUT_A_PART = lazy_pattern(r"(?i)\b(?:section|block|table|below|above)\b|FRAMEWORK-OWNED|PROJECT-CUSTOMIZED")
_FROM_HERE_ON = lazy_pattern(rf"(?i){_HANDS_OFF} (?:anything )?(?:below|after|past) this line")
_BANNER_LINES = 4
_OPENING_LENGTH = 3_000


class Region(NamedTuple):
    """A stretch of lines that a framework or another tool owns. `is_file` when the whole file is generated."""

    name: str
    first_line: int
    last_line: int
    is_file: bool = False


class Comment(NamedTuple):
    first_line: int
    last_line: int
    text: str
    opens_line: bool

    @property
    def said(self) -> str:
        return " ".join(self.text[4:-3].split())


class _Edge(NamedTuple):
    words: tuple[str, ...]
    closes: bool


def comments_in(text: str) -> Iterator[Comment]:
    line, at = 1, 0
    for span in code_spans(text) if "<!--" in text else ():
        if span.kind == "comment":
            line, at = line + text.count("\n", at, span.start), span.start
            opens_line = not text[max(at - 80, 0) : at].rpartition("\n")[2].strip()
            yield Comment(line, line + text.count("\n", at, span.end), text[at : span.end], opens_line)


def may_be_generated(text: str) -> bool:
    """A quick test that clears most files."""
    return ("<" in text and ("<!--" in text or "\n</" in text)) or "generated" in text[:_OPENING_LENGTH].lower()


def generated_regions(text: str, comments: list[Comment], line_count: int) -> list[Region]:
    if not may_be_generated(text):
        return []
    others = [comment for comment in comments if comment.opens_line and not _INSTALLER_EDGE.match(comment.text)]
    pairs = list(_paired(others))
    blocks = [
        *_installer_blocks(comments, line_count),
        *(region for words, region in pairs if _NOT_A_GENERATOR.isdisjoint(words)),
        *_tagged_blocks(text, comments),
        *(Region(shorten(c.said, 60), c.first_line, line_count) for c in others if _FROM_HERE_ON.search(c.said)),
    ]
    if not (banner := _banner(text, others, blocks)):
        return blocks
    # A generator may keep what stands between its markers for manual additions, or after a last such marker.
    spared = [(r.first_line, r.last_line) for words, r in pairs if not _OWNERS_WORDS.isdisjoint(words)]
    spared = spared or [(c.last_line, line_count + 1) for c in others if c.said.startswith("MANUAL")][:1]
    edges = [1, *(line for pair in sorted(spared) for line in pair), line_count]
    parts = zip(edges[::2], edges[1::2], strict=True)
    return [Region(banner, first, last, True) for first, last in parts if first <= last]


def _installer_blocks(comments: list[Comment], line_count: int) -> Iterator[Region]:
    opened: list[Region] = []
    for comment in comments:
        if not (edge := _INSTALLER_EDGE.match(comment.text)):
            continue
        if (edge[1] or edge[2]).lower() != "end":
            if comment.opens_line:  # else a sentence only mentions the marker
                opened.append(Region(comment.said, comment.first_line, line_count))
        elif opened:
            yield opened.pop()._replace(last_line=comment.last_line)
    yield from opened


def _title(comment: Comment) -> str:
    return comment.text[4:-3].strip().partition("\n")[0][:200].strip("=-*# ")


def _edge(comment: Comment) -> _Edge:
    title = _title(comment)
    words = _WORD.findall(title.lower())
    closes = title.startswith("/") or (not _CLOSERS.isdisjoint(words) and _OPENERS.isdisjoint(words))
    return _Edge(tuple(word for word in words if word not in _OPENERS | _CLOSERS and word != "of"), closes)


def _paired(comments: list[Comment]) -> Iterator[tuple[tuple[str, ...], Region]]:
    """An end marker closes the nearest comment that begins with its name. A start may add a version or a warning."""
    opened: list[tuple[_Edge, Comment]] = []
    for comment in comments:
        edge = _edge(comment)
        if not edge.closes:
            opened.append((edge, comment))
            continue
        for n in reversed(range(max(len(opened) - 200, 0), len(opened))):
            start, opening = opened[n]
            if _same_name(start.words, edge.words, _title(opening)):
                del opened[n]
                yield edge.words, Region(shorten(_title(opening), 60), opening.first_line, comment.last_line)
                break


def _same_name(start: tuple[str, ...], end: tuple[str, ...], title: str) -> bool:
    if _OPENERS.isdisjoint(_WORD.findall(title.lower())):
        return bool(end) and start[: len(end)] == end
    return start[: len(end)] == end or (bool(start) and end[: len(start)] == start)


def tag_pairs(text: str) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """Each opening and closing tag that stand on lines of their own. Group 2 is the name."""
    opened: dict[str, list[re.Match[str]]] = {}
    for tag in _TAG_LINE.finditer(without_blocks(text)) if "\n</" in text else ():
        if not tag[1]:
            opened.setdefault(tag[2], []).append(tag)
        elif opened.get(tag[2]):
            yield opened[tag[2]].pop(), tag


def _tagged_blocks(text: str, comments: list[Comment]) -> Iterator[Region]:
    for start, tag in tag_pairs(text):
        first, last = line_at(text, start.start()), line_at(text, tag.start())
        near = (c.said for c in comments if first - 1 <= c.last_line < min(last, first + 2 * _BANNER_LINES))
        opening = text[start.end() : min(tag.start(), start.end() + 400)]
        if tag[2] in _TOOL_TAGS or any(map(_SAYS_GENERATED.search, near)) or _VISIBLE_BANNER.search(opening):
            yield Region(f"<{tag[2]}>", first, last)


def _banner(text: str, comments: list[Comment], blocks: list[Region]) -> str:
    """What the top of the file says, if it says that a tool writes all of it."""
    header, head = parse_header(text), text[:_OPENING_LENGTH]
    lines = without_blocks(head).split("\n")
    prose = [(n, line) for n, line in enumerate(lines, 1) if line.strip() and n > header.last_line][:_BANNER_LINES]
    # A comment further down, or under a second heading, speaks only of what follows it.
    top = next((n for at, (n, line) in enumerate(prose) if at or not line.startswith("# ")), len(lines) + 1)
    said = [(c.first_line, c.said) for c in comments if c.first_line < top and _SAYS_GENERATED.search(c.said)]
    in_header = [(n, line) for n, line in enumerate(lines[: header.last_line], 1) if line.startswith("#")]
    for number, line in (*in_header, *prose):
        if line.startswith("## "):
            break
        if _VISIBLE_BANNER.match(line):
            said.append((number, line.strip("#>*_ ")))
    for number, banner in said:
        is_about_a_part = _ABOUT_A_PART.search(banner) and "this file" not in banner.lower()
        in_block = any(block.first_line - 1 <= number <= block.last_line for block in blocks)
        if not (is_about_a_part or in_block or _INVITES_EDITS.search(banner)):
            return shorten(banner, 80)
    return ""
