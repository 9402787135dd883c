"""A per-agent MEMORY.md: bullets under Active Patterns, Promotion Candidates and Archived."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.code import code_spans, without_blocks
from memtend_engine.text.context import chain_at, chains, context_of, is_title
from memtend_engine.text.frontmatter import parse_header
from memtend_engine.text.lines import split_lines
from memtend_engine.text.outline import HEADING, Node, Section, find_sections
from memtend_engine.text.words import fold


class Stage(StrEnum):
    ACTIVE = "active"
    CANDIDATE = "candidate"
    ELEVATED = "elevated"  # never in a file: it is found by looking at the instructions
    ARCHIVED = "archived"


HEADINGS = {Stage.ACTIVE: "Active Patterns", Stage.CANDIDATE: "Promotion Candidates", Stage.ARCHIVED: "Archived"}
_GUIDES = {
    Stage.ACTIVE: ["<!-- Current, verified patterns used by this agent -->"],
    Stage.CANDIDATE: [
        "<!-- Patterns seen across 3+ agents — candidates for CLAUDE.md or .claude/rules/ -->",
        "<!-- Format: - **{pattern}** | Source: {agent} | Detected: {YYYY-MM-DD} -->",
    ],
    Stage.ARCHIVED: [
        "<!-- Patterns no longer relevant — kept for history -->",
        "<!-- Format: - ~~{pattern}~~ | Archived: {YYYY-MM-DD} | Reason: {reason} -->",
    ],
}
_STAGE_OF = {fold(title): stage for stage, title in HEADINGS.items()} | {"archived-patterns": Stage.ARCHIVED}
_MARKS = {Stage.CANDIDATE: "**", Stage.ARCHIVED: "~~"}
_REQUIRED = {Stage.CANDIDATE: ("source", "detected"), Stage.ARCHIVED: ("archived", "reason")}
_BULLET = lazy_pattern(r"([ \t]*)(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|$)")
_FIELD = lazy_pattern(r"\|\s*(Source|Detected|Status|Archived|Reason)s?:", re.I)
_DATE = lazy_pattern(r"\d{4}-\d\d-\d\d")
_NOTE = lazy_pattern(r"<!-- (verified|impact): ([\w, -]{1,200}) -->")
_UNDER = "  - Under: "
_PLACEHOLDERS = frozenset({"", "none", "none-yet", "n-a", "empty", "pattern"})


class Pattern(NamedTuple):
    """`text` is the bullet's first paragraph, without its marks and fields. Nested lines run to `last_line`."""

    text: str
    line: int
    last_line: int
    stage: Stage
    category: str
    text_end: int = 0
    """The last line of the first paragraph."""
    fields: Mapping[str, str] = MappingProxyType({})
    """By lower-case name: a candidate's or archived entry's fields, and the notes in a trailing comment."""
    is_marked: bool = True
    under: str = ""
    """The headings and lead-ins that it stands under within its stage, or stood under while it was active."""

    @property
    def date(self) -> date | None:
        """When it was detected or archived."""
        found = _DATE.match(self.fields.get("archived" if self.stage is Stage.ARCHIVED else "detected", ""))
        try:
            return date.fromisoformat(found[0]) if found else None
        except ValueError:
            return None

    @property
    def verified(self) -> list[str]:
        return _DATE.findall(self.fields.get("verified", ""))

    @property
    def faults(self) -> list[str]:
        """What keeps it from its section's format."""
        if self.stage not in _REQUIRED:
            return []
        faults = [f"no {name.capitalize()}" for name in _REQUIRED[self.stage] if not self.fields.get(name)]
        if not faults and not self.date:
            faults.append("no date as YYYY-MM-DD")
        return faults if self.is_marked else [f"no {_MARKS[self.stage]} around the pattern", *faults]


def stage_of(title: str) -> Stage | None:
    return _STAGE_OF.get(fold(title.partition("(")[0]))


def stage_sections(sections: Sequence[Section]) -> dict[Stage, Section]:
    """The outermost, then first, heading of each stage; a category may share a stage's name."""
    found: dict[Stage, Section] = {}
    for section in sorted(sections, key=lambda section: section.level):
        if stage := stage_of(section.title):
            found.setdefault(stage, section)
    return found


def parse_patterns(text: str) -> list[Pattern]:
    """Comments and fences hold no patterns. Bullets in a section of the agent's own are active: it reads them."""
    written = split_lines(text)
    prose = without_blocks(text).split("\n")[: len(written)]
    sections = {section.line: section for section in find_sections(text)}
    stage, stage_level, category = Stage.ACTIVE, 0, ""
    patterns, found = [], chains(text)
    n = text.count("\n", 0, parse_header(text).end)
    while n < len(prose):
        if section := sections.get(n + 1):
            if named := stage_of(section.title):
                stage, stage_level, category = named, section.level, ""
            else:
                if section.level <= stage_level:
                    stage, stage_level = Stage.ACTIVE, 0
                category = section.title if section.level > 1 else ""
        elif bullet := _BULLET.match(prose[n]):
            text_end, end = _extent(prose, written, n, len(bullet[1]))
            said = " ".join(" ".join([prose[n][bullet.end() :], *prose[n + 1 : text_end]]).split())
            said, fields, is_marked = _unwrap(said, stage)
            fields.update(_NOTE.findall(written[text_end - 1]))
            chain = chain_at(found, n + 1)
            is_lead_in = any(node.leads_siblings and node.children for node in chain[-1:])
            if any(c.isalnum() for c in said) and fold(said) not in _PLACEHOLDERS and not is_lead_in:
                under = _within_stage(chain[:-1])
                if stage is not Stage.ACTIVE and end > text_end and is_under_line(written[text_end]):
                    under = written[text_end].removeprefix(_UNDER).strip()
                patterns.append(Pattern(said, n + 1, end, stage, category, text_end, fields, is_marked, under))
            n = end - 1
        n += 1
    return patterns


def _within_stage(above: Sequence[Node]) -> str:
    """Without the stage's heading and the file's title, which name the agent and say nothing of the pattern."""
    stages = [n for n, node in enumerate(above) if node.role == "heading" and stage_of(node.words)]
    return context_of(above[stages[-1] + 1 :] if stages else [node for node in above if not is_title(node)])


def under_lines(under: str) -> list[str]:
    """How a candidate or an archived entry records what it stood under."""
    return [_UNDER + as_entry_text(under)] if under else []


def is_under_line(line: str) -> bool:
    return line.startswith(_UNDER)


def _extent(prose: list[str], written: list[str], start: int, indent: int) -> tuple[int, int]:
    """The last line of a bullet's first paragraph, and of all that is nested in it."""
    text_end = end = start + 1
    for n in range(start + 1, len(prose)):
        line = written[n]
        if not line.strip():
            continue
        is_prose = bool(prose[n].strip()) and not _BULLET.match(prose[n]) and not HEADING.match(line)
        wraps = n == text_end and is_prose and not line.lstrip().startswith(("|", ">", "---", "**", "==="))
        if not wraps and (len(line) - len(line.lstrip()) <= indent or HEADING.match(prose[n])):
            break
        end = n + 1
        if wraps:
            text_end = end
    return text_end, end


def _unwrap(said: str, stage: Stage) -> tuple[str, dict[str, str], bool]:
    if stage not in _MARKS:
        return said, {}, True
    mark = _MARKS[stage]
    matches = sorted(_FIELD.finditer(said), key=lambda match: match[1].lower() != _REQUIRED[stage][0])
    starts = [match.start() for match in matches]
    # The pattern itself may hold something that looks like a field.
    cut = next((at for at in starts if mark in said[max(at - 4, 0) : at]), min(starts, default=len(said)))
    head, parts = said[:cut].strip(), _FIELD.split(said[cut:])[1:]
    fields = {name.lower(): value.strip() for name, value in reversed(list(zip(parts[::2], parts[1::2], strict=True)))}
    is_marked = len(head) > 4 and head.startswith(mark) and head.endswith(mark)
    text = head[2:-2] if is_marked else head
    return text[1:] if text.startswith("\\~") else text, fields, is_marked


def as_entry_text(typed: str) -> str:
    """A user's words on one line, unable to open a comment or a fence."""
    line = " ".join(typed.split())
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    inline = [span for span in code_spans(line) if span.kind == "inline"]
    line = re.sub("<!--", lambda m: m[0] if any(s.start < m.start() < s.end for s in inline) else "&lt;!--", line)
    return "\\" + line if line.startswith(("```", "~~~", "# ")) else line


def candidate_line(text: str, sources: Sequence[str], day: date) -> str:
    return f"- **{_without_bold(text)}** | Source: {', '.join(sources)} | Detected: {day}"


def _without_bold(text: str) -> str:
    """Bold does not nest. A glob's stars, inside code, stay."""
    return "`".join(
        part if n % 2 else re.sub(r"\*\*([^*/]+)\*\*", r"\1", part) for n, part in enumerate(text.split("`"))
    )


def archived_line(text: str, day: date, reason: str) -> str:
    # A third tilde, as in `~/.config`, would open a code fence.
    escaped = f"\\{text}" if text.startswith("~") else text
    return f"- ~~{escaped}~~ | Archived: {day} | Reason: {reason}"


def with_note(line: str, name: str, value: str) -> str:
    """Set, or with an empty value drop, one note in a comment at the end of a bullet."""
    bare = _NOTE.sub(lambda match: "" if match[1] == name else match[0], line).rstrip()
    return f"{bare} <!-- {name}: {value} -->" if value else bare


def empty_section(stage: Stage, level: int = 2) -> list[str]:
    return [f"{'#' * level} {HEADINGS[stage]}", *_GUIDES[stage]]


def agent_template(name: str, persona: str = "") -> str:
    def blocks() -> Iterator[str]:
        yield f"# {name} Agent Memory" + (f" ({persona})" if persona else "")
        yield from ("\n".join(empty_section(stage)) for stage in HEADINGS)

    return "\n\n".join(blocks()) + "\n"


def is_note(comment: str) -> bool:
    return bool(_NOTE.fullmatch(comment))


def with_status(line: str, status: str) -> str:
    """A candidate's last line, with its Status set or added before any trailing notes."""
    notes = [match[0] for match in _NOTE.finditer(line)]
    bare = re.sub(r"\s*\|\s*Status:(?:(?!<!--)[^|])*$", "", _NOTE.sub("", line)).rstrip()
    return " ".join([f"{bare} | Status: {status}", *notes])
