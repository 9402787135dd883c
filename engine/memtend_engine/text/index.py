"""MEMORY.md as an index: entries, headings and whatever else people put there."""

import re
from enum import Enum, StrEnum
from functools import lru_cache
from typing import NamedTuple

from memtend_engine.text.code import code_spans, without_blocks
from memtend_engine.text.frontmatter import parse_header
from memtend_engine.text.lines import line_at, split_lines
from memtend_engine.text.links import Link, as_inert_text, find_links, quote_target
from memtend_engine.text.sections import HEADING, heading_title
from memtend_engine.text.words import shorten

HOOK_LIMIT = 150
STARS = re.compile(r"((?:⭐\ufe0f?)+)\s?(?:(READ\sFIRST|ACTIVE|PREF|FEEDBACK)\b:?)?\s*")
_BARE_NAME = re.compile(r"\s*(?:[-*+|]|\d+[.)])\s+\**(?:⭐[⭐\ufe0fA-Z ]{0,16}:? )?[*`]*([\w./-]+\.md)\b[*`]*")
_ANY_POINTER = re.compile(r"\s*(?:[-*+|]|\d+[.)])\s+\W{0,8}\[[^\]]*\]\(")
_SEPARATOR = re.compile(r"[*_`]*\s*(?:[—–:|]|-{1,2}(?=\s))?\s*")
_CELL = re.compile(r"((?:\\.|[^|])*)\|")
# “Never push to main (see [git](git.md))” is a rule that cites a memory, not that memory's entry.
_CITING = re.compile(r"(?:[^\W\d]+\W+){2}(?:[^\W\d]+\W*\(|(?:see|per|in|from|to|and|of) )$", re.IGNORECASE)
_RULE = re.compile(r"[\s|:*_=-]*")
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
# A link this far into a line is a mention in a sentence, not what the line is for.
_LONGEST_PREFIX = 48


class Priority(StrEnum):
    READ_FIRST = "⭐⭐ READ FIRST"
    FRONTIER = "⭐⭐ ACTIVE"
    ACTIVE = "⭐ ACTIVE"
    PREF = "⭐ PREF"
    FEEDBACK = "⭐ FEEDBACK"

    @property
    def stars(self) -> int:
        return self.count("⭐")


def rank(priority: Priority | None) -> int:
    """Lower loads first. The one-star kinds are equals."""
    return 3 if priority is None else 0 if priority is Priority.READ_FIRST else 3 - priority.stars


class LineKind(Enum):
    BLANK = "blank"
    HIDDEN = "hidden"  # frontmatter and comments, which are never loaded
    HEADING = "heading"
    ENTRY = "entry"
    WRAPPED = "wrapped"  # the rest of the entry above
    FRAME = "frame"  # a rule, or a table's head
    CONTENT = "content"


class IndexLine(NamedTuple):
    """One line. Link offsets and `hook_start` are columns; for a heading, `title` is its text."""

    text: str
    kind: LineKind
    links: tuple[Link, ...] = ()
    title: str = ""
    hook: str = ""
    hook_start: int = 0
    priority: Priority | None = None


def parse_index(text: str) -> tuple[IndexLine, ...]:
    """Line n of the file is item n - 1."""
    written = split_lines(text)
    prose = without_blocks(text)
    lines = [
        _parse_line(line) if line == bare else _partly_blanked(line, bare)
        for line, bare in zip(written, prose.split("\n"), strict=False)
    ]
    for n in _hidden_lines(text, prose is not text):
        lines[n] = IndexLine(written[n], LineKind.HIDDEN)
    for n, line in enumerate(lines):
        if line.kind is LineKind.CONTENT:
            below = lines[n + 1] if n + 1 < len(lines) else line
            wraps = line.text[0] in " \t" and not _LIST_ITEM.match(line.text)
            if wraps and n and lines[n - 1].kind in (LineKind.ENTRY, LineKind.WRAPPED):
                lines[n] = line._replace(kind=LineKind.WRAPPED)
            elif "|" in line.text and below.kind is LineKind.FRAME and "|" in below.text:
                lines[n] = line._replace(kind=LineKind.FRAME)
    return tuple(lines)


def _hidden_lines(text: str, has_blocks: bool) -> list[int]:
    header = parse_header(text)
    hidden = list(range(header.last_line))
    line = at = 0
    for start, end, kind in code_spans(text) if has_blocks else ():
        line, at = line + text.count("\n", at, start), start
        before = text[text.rfind("\n", max(0, start - 8), start) + 1 : start] if start else ""
        after = text[end : end + 80].partition("\n")[0]
        if kind == "comment" and not before.strip() and not after.strip():
            hidden += range(line, line + line_at(text[start:end], end))
    return hidden


def _partly_blanked(line: str, bare: str) -> IndexLine:
    if not bare.strip():
        return IndexLine(line, LineKind.CONTENT if line.strip() else LineKind.BLANK)
    return _parse_line(bare)._replace(text=line)


# A bulk fix parses the same index once for each edit; nearly every line is as it was.
@lru_cache(maxsize=1 << 16)
def _parse_line(text: str) -> IndexLine:
    if not text.strip():
        return IndexLine(text, LineKind.BLANK)
    links = tuple(find_links(text))
    if heading := HEADING.match(text):
        return IndexLine(text, LineKind.HEADING, links, heading_title(heading[2]))
    if not links and (bare := _BARE_NAME.match(text)) and "/" not in bare[1]:
        links = (Link("markdown", bare[1], "", bare[1], *bare.span(1), bare.start(1), 1),)
    if links and _leads(text, links):
        first = links[0]
        separator = _SEPARATOR.match(text, first.end)
        hook_start = separator.end() if separator else first.end
        title, priority = first.label or first.target, None
        if "⭐" in text and (stars := STARS.search(text, 0, first.end)):
            title, priority = STARS.sub("", title, count=1), _priority(stars)
        hook = text[hook_start:].rstrip(" \t|" if text.lstrip().startswith("|") else None)
        return IndexLine(text, LineKind.ENTRY, links, title, hook, hook_start, priority)
    if not links and _ANY_POINTER.match(text):
        return IndexLine(text, LineKind.ENTRY)
    return IndexLine(text, LineKind.FRAME if _RULE.fullmatch(text) else LineKind.CONTENT, links)


def _leads(text: str, links: tuple[Link, ...]) -> bool:
    listed = text.lstrip().startswith("|") or _LIST_ITEM.match(text)
    if links[0].start > 12 and text.lstrip()[0] != "|" and _is_citation(text, links[0]):
        return False
    if links[0].start <= (_LONGEST_PREFIX if listed else 3):
        return True
    return bool(listed) and len(text) < 200 and not text[links[-1].end :].strip(" .)|")


def _is_citation(text: str, link: Link) -> bool:
    before = text[max(0, link.start - 80) : link.start]
    after = text[link.end :].lstrip()
    return bool(_CITING.search(before)) and after[:1] not in "—–-:" and any(c.isalpha() for c in after)


def _priority(stars: re.Match[str]) -> Priority:
    if (stars[2] or "").startswith("READ"):
        return Priority.READ_FIRST
    if stars[1].count("⭐") > 1:
        return Priority.FRONTIER
    return Priority(f"⭐ {stars[2] or 'ACTIVE'}")


def format_link(title: str, target: str, priority: Priority | None = None) -> str:
    label = shorten(as_inert_text(title), 80).replace("[", "(").replace("]", ")").replace("⭐", "")
    label = label.replace("`", "").replace("\\", "/").strip()
    return f"[{f'{priority}: ' if priority else ''}{label}]({quote_target(target)})"


def format_hook(text: str) -> str:
    return shorten(as_inert_text(text), HOOK_LIMIT)


def format_entry(title: str, target: str, hook: str, priority: Priority | None = None) -> str:
    link = format_link(title, target, priority)
    return f"- {link} — {format_hook(hook)}" if hook.strip() else f"- {link}"


def with_priority(line: IndexLine, priority: Priority | None) -> str:
    first = line.links[0]
    head, tail = line.text[: first.end], line.text[first.end :]
    if stars := STARS.search(head):
        return head[: stars.start()] + (f"{priority}: " if priority else "") + head[stars.end() :] + tail
    if priority is None:
        return line.text
    labelled = first.kind == "markdown" and line.text[first.start] == "["
    at = first.start + 1 if labelled else len(head[: first.start].rstrip("`"))
    return f"{line.text[:at]}{priority}: {line.text[at:]}"


def with_hook(line: IndexLine, hook: str) -> str:
    if line.text.lstrip().startswith("|"):
        return _with_hook_cell(line, hook.replace("|", "\\|"))
    if not line.hook:
        return f"{line.text.rstrip(' —–:-')} — {hook}"
    return line.text[: line.hook_start] + hook + line.text[line.hook_start + len(line.hook) :]


def _with_hook_cell(line: IndexLine, hook: str) -> str:
    """The hook is the widest cell after the link, or the last of equals. A row never gains or loses a cell."""
    text, link_end = line.text, line.links[0].end
    own, *cells = _CELL.finditer(text.rstrip().removesuffix("|") + "|", link_end)
    beside = text[line.hook_start : own.end(1)].strip()
    if beside and all(len(beside) > len(cell[1].strip()) for cell in cells):
        return f"{text[: line.hook_start]}{hook} {text[own.end(1) :]}"
    if not cells:
        return f"{text[: own.end(1)].rstrip(' —–:-')} — {hook} {text[own.end(1) :]}"
    widest = max(reversed(cells), key=lambda cell: len(cell[1].strip()))
    return f"{text[: widest.start()]} {hook} {text[widest.end(1) :]}"
