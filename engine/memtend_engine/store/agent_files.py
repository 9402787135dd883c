"""Finding, adding and removing entries in a per-agent file. Every other line stays as it is."""

from collections import Counter
from collections.abc import Sequence

from memtend_engine.errors import Refusal
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role
from memtend_engine.plans import Edits, Intent
from memtend_engine.text.code import code_spans
from memtend_engine.text.context import free_line
from memtend_engine.text.lines import insert_lines, replace_lines
from memtend_engine.text.outline import Section
from memtend_engine.text.ownership import heading_key
from memtend_engine.text.patterns import (
    HEADINGS,
    Pattern,
    Stage,
    archived_line,
    as_entry_text,
    empty_section,
    is_under_line,
    parse_patterns,
    stage_sections,
    under_lines,
)
from memtend_engine.text.words import quoted, shorten

REASONS = ("superseded", "contradicted", "irrelevant")


def agent_file(edits: Edits, path: str) -> Document:
    document = edits.document(path)
    if document.role is not Role.AGENT:
        raise Refusal(f"{edits.short(path)} is not an agent's MEMORY.md, so it holds no patterns")
    return document


def find_pattern(
    edits: Edits, path: str, text: str, *stages: Stage, near: int = 0, under: str | None = None
) -> Pattern:
    """By its text, in the first of `stages` that has it. `under` and then `near` choose among twins."""
    patterns = patterns_of(agent_file(edits, path))
    for stage in stages:
        if found := [p for p in patterns if p.stage is stage and p.text == text and under in (None, p.under)]:
            return min(found, key=lambda pattern: abs(pattern.line - near))
    raise Refusal(f"“{shorten(text, 60)}” is not under {HEADINGS[stages[0]]} in {edits.short(path)}")


def nested_lines(document: Document, pattern: Pattern) -> list[str]:
    lines = document.lines[pattern.text_end : pattern.last_line]
    return lines[1:] if lines and pattern.stage is not Stage.ACTIVE and is_under_line(lines[0]) else lines


def remove_pattern(edits: Edits, path: str, pattern: Pattern) -> None:
    edits.write(path, replace_lines(edits.text(path), pattern.line, pattern.last_line, []), keep_age=True)


def add_section(edits: Edits, path: str, stage: Stage) -> Section:
    """Put a missing section where the format has it, around what is there."""
    document = agent_file(edits, path)
    present = stage_sections(document.sections)
    if stage in present:
        return present[stage]
    order = list(HEADINGS)
    later = [present[other].line for other in order[order.index(stage) + 1 :] if other in present]
    level = next((section.level for section in present.values()), 2)
    before = min(later, default=len(document.lines) + 1)
    if stage is Stage.ACTIVE:
        # It goes above the loose bullets and sub-headings, which are active already.
        below_title = [section.line for section in document.sections if section.level >= max(level, 2)]
        loose = [_start_of_block(document, p.line) for p in patterns_of(document)[:1]]
        before = min([before, *below_title, *loose])
    _insert_block(edits, document, before, empty_section(stage, level))
    section = stage_sections(edits.document(path).sections).get(stage)
    if section is None:
        raise Refusal(f"{edits.short(path)} ends inside a code fence that is never closed; close it first")
    return section


def _start_of_block(document: Document, line: int) -> int:
    while line > document.body_line and document.line(line - 1).strip() and document.line(line - 1)[0] != "#":
        line -= 1
    return line


def _insert_block(edits: Edits, document: Document, before: int, block: Sequence[str]) -> None:
    above = [""] if document.line(before - 1).strip() else []
    below = [""] if document.line(before).strip() else []
    edits.write(document.path, insert_lines(document.text, before, [*above, *block, *below]), keep_age=True)


def add_pattern(edits: Edits, path: str, stage: Stage, lines: Sequence[str], category: str = "") -> None:
    """At the end of the stage's own list, or of a category, which is created if need be."""
    before = Counter(pattern.stage for pattern in patterns_of(agent_file(edits, path)))
    _insert_entry(edits, path, stage, lines, category)
    if Counter(pattern.stage for pattern in patterns_of(edits.document(path))) != before + Counter([stage]):
        raise Refusal(f"{edits.short(path)} would not read back right; look for a code fence or comment left open")


def _insert_entry(edits: Edits, path: str, stage: Stage, lines: Sequence[str], category: str) -> None:
    section = add_section(edits, path, stage)
    document = edits.document(path)
    if category:
        inner = [s for s in document.sections if section.line < s.line <= section.last_line]
        own = {p.category for p in patterns_of(document) if p.stage is stage}
        known = [*inner, *(s for s in document.sections if s.title in own and s.level <= section.level)]
        match = next((s for s in known if heading_key(s.title) == heading_key(category)), None)
        if match is None:
            heading = f"{'#' * min(section.level + 1, 6)} {category}"
            stages = [s.line - 1 for s in stage_sections(document.sections).values() if s.line > section.line]
            end = min([section.last_line, *stages])
            _insert_block(edits, document, last_filled(document, section.line, end) + 1, [heading, *lines])
            return
        section = match
    own_end = min([section.last_line, *(s.line - 1 for s in document.sections if s.line > section.line)])
    inside = [p.last_line for p in patterns_of(document) if section.line < p.line <= own_end]
    after = inside[-1] if inside else last_filled(document, section.line, own_end)
    free = free_line(document.text, after, lines[0])
    gap = [] if free in inside or document.line(free).lstrip().startswith(("#", "<!--", "-")) else [""]
    below = [""] if free < after and document.line(free + 1).strip() else []
    edits.write(path, insert_lines(document.text, free + 1, [*gap, *lines, *below]))


def last_filled(document: Document, first: int, last: int) -> int:
    """The last line that is neither blank nor a rule between sections."""
    return next((n for n in range(last, first, -1) if document.line(n).strip() not in ("", "---", "***")), first)


@remembered
def patterns_of(document: Document) -> list[Pattern]:
    return parse_patterns(document.text) if document.role is Role.AGENT else []


def archive_pattern(
    edits: Edits,
    path: str,
    text: str,
    reason: str,
    *,
    stage: Stage | None = None,
    near: int = 0,
    under: str | None = None,
) -> None:
    """Move the entry whose `Pattern.text` is `text` to Archived, with whatever is nested in it."""
    reason = checked_reason(reason)
    pattern = find_pattern(
        edits, path, text, *([stage] if stage else [Stage.ACTIVE, Stage.CANDIDATE]), near=near, under=under
    )
    document = edits.document(path)
    comments = bullet_comments(document, pattern)
    lines = [
        " ".join([archived_line(text, edits.snapshot.today, reason), *comments]),
        *under_lines(pattern.under),
        *nested_lines(document, pattern),
    ]
    remove_pattern(edits, path, pattern)
    add_pattern(edits, path, Stage.ARCHIVED, lines)


def archiving_pattern(path: str, text: str, reason: str, near: int = 0) -> Intent:
    return Intent(
        f"Archive {quoted(text)}", lambda edits: archive_pattern(edits, path, text, reason, near=near), kind="archive"
    )


def checked_reason(typed: str) -> str:
    if not typed.strip():
        raise Refusal(f"Archiving needs a reason: {', '.join(REASONS)}, or your own words")
    return as_entry_text(typed)


def bullet_comments(document: Document, pattern: Pattern) -> list[str]:
    """Those inside the bullet, which its text leaves out."""
    written = "\n".join(document.lines[pattern.line - 1 :])
    end = len("\n".join(document.lines[pattern.line - 1 : pattern.text_end]))
    spans = [span for span in code_spans(written) if span.kind == "comment" and span.start < end]
    if spans and spans[-1].end > end:
        raise Refusal(f"{quoted(pattern.text)} ends in a comment of several lines; move that comment first")
    return [" ".join(written[span.start : span.end].split()) for span in spans]
