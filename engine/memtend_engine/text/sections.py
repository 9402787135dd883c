"""Markdown headings and the lines that each one governs."""

from typing import NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.code import without_blocks
from memtend_engine.text.frontmatter import parse_header
from memtend_engine.text.lines import line_at

HEADING = lazy_pattern(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_PAST_HEADING = lazy_pattern(
    r"(?i)\b(?:archived?|superseded|deprecated|stale|retired|obsolete|histor\w+|timeline|changelog)\b"
)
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
