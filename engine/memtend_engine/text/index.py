"""MEMORY.md as an index: entries, headings and whatever else people put there."""

import re
from collections.abc import Sequence
from enum import Enum, StrEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.code import code_spans, without_blocks
from memtend_engine.text.frontmatter import parse_header
from memtend_engine.text.lines import line_at, split_lines
from memtend_engine.text.links import Link, as_inert_text, find_links, quote_target
from memtend_engine.text.outline import HEADING, heading_title
from memtend_engine.text.words import shorten

LIST_ITEM = lazy_pattern(r"\s*(?:[-*+]|\d+[.)])\s+")
# Stars, signs and emphasis before a link belong to its entry.
_ORNAMENT = r"(?:⭐\ufe0f?\s?(?:READ\sFIRST|ACTIVE|PREF|FEEDBACK):?|[^\w()\[\]·•|,;/])*"
_PARTING = lazy_pattern(rf"(\s+[·•|]\s+|[,;]\s+|\s*/\s*){_ORNAMENT}$")
_OWN_HOOK = lazy_pattern(r"[*_`]*\s*(?:[—–:(]|-{1,2}\s)")
_DASH_HOOK = lazy_pattern(r"[*_`]*\s*(?:[—–:]|-{1,2}\s)\s*\S")
_WORD = lazy_pattern(r"[^\W\d_]+")
_CITING = lazy_pattern(r"(?:[^\W\d]+\W+){2}(?:[^\W\d]+\W*\(|(?:see|per|in|from|to|and|of) )$", re.IGNORECASE)
_SEE = lazy_pattern(r"\b(?:see(?: also)?|per|cf\.?|(?:details|more)(?: are)?(?: in)?):?\s[*_`]*$", re.IGNORECASE)
_SENTENCE_OVER = lazy_pattern(r"(?:\w\w[)*_`]*[.!?][*_]*\s+|[。！？]\s*)(?:\S+\s+){0,3}[^\s(]*$")
_ASIDE = lazy_pattern(r"\([^()]*$")
_LABEL = lazy_pattern(r"^(?:.*[^\W\d_].*?(?::[*_]*|\s[—–→-])|[*_]*\[[^\[\]]{2,}\][*_]*)\s+")
_UNFINISHED = (",", ";", "—", "–", "(")
_FEWEST_FACT_WORDS = 4


def is_citation(text: str, link: Link) -> bool:
    """“Never push to main (see [git](git.md))” is a rule that cites a memory, not that memory's entry."""
    before, after = text[max(0, link.start - 200) : link.start], text[link.end :]
    if _DASH_HOOK.match(after):
        return False
    if _CITING.search(before[-80:]) and any(map(str.isalpha, after)):
        return True
    if _SENTENCE_OVER.search(before):
        return True
    see, aside = _SEE.search(before), _ASIDE.search(before)
    ends = [match.start() for match in (see, aside) if match]
    return bool(see and aside) or (bool(ends) and len(_WORD.findall(before[: min(ends)])) >= _FEWEST_FACT_WORDS)


def entry_spans(text: str, links: Sequence[Link]) -> list[tuple[int, int]]:
    """The columns of each entry on a line that is no table row. A label for all of them belongs to none."""
    marker = LIST_ITEM.match(text)
    start, end = marker.end() if marker else len(text) - len(text.lstrip()), len(text.rstrip())
    if (fact := _parting(text, start, links[0])) and _is_strong(fact):
        start = fact.end(1)
    partings = [(_parting(text, earlier.end, link), earlier, link) for earlier, link in pairwise(links)]
    cuts = [cut for cut, earlier, link in partings if cut and _parts_entries(text, cut, earlier, link)]
    cuts = [cut for cut in cuts if text.count("(", start, cut.start()) <= text.count(")", start, cut.start())]
    if not cuts:
        return [(start, end)]
    if label := _LABEL.search(text[start : links[0].start].partition("⭐")[0]):
        start += label.end()
    ends = [cut.start() for cut in cuts]
    if not _is_strong(cuts[-1]) and not _OWN_HOOK.match(text, links[0].end):
        end = links[-1].end if links[-1].start < cuts[-1].end() + 1 else end  # what follows is said of them all
        end += len(text[end:]) - len(text[end:].lstrip("*_`"))
    return list(zip([start, *(cut.end(1) for cut in cuts)], [*ends, end], strict=True))


def _parting(text: str, after: int, link: Link) -> re.Match[str] | None:
    return _PARTING.search(text, max(after, link.start - 40), link.start)


def _is_strong(parting: re.Match[str]) -> bool:
    return parting[1].strip() in "·•|"


def _parts_entries(text: str, parting: re.Match[str], earlier: Link, link: Link) -> bool:
    """A comma also joins the links that a hook cites, so it parts only a bare list, or entries with hooks."""
    if _is_strong(parting):
        return True
    if text[earlier.end : parting.start()].strip("*_`"):
        return bool(_OWN_HOOK.match(text, earlier.end) and _OWN_HOOK.match(text, link.end))
    return _is_bare_list(text[: parting.start()])


def _is_bare_list(text: str) -> bool:
    after_first = re.split(r"\]\]|\]\([^()]*\)", text, maxsplit=1)[-1]
    return not _WORD.search(re.sub(r"\[\[.*?\]\]|\[.*?\]\([^()]*\)", "", after_first))


def continues(above: str, text: str, links: Sequence[Link], *, is_entry: bool) -> bool:
    """Whether a line goes on with the text above it. `is_entry` is how it would read by itself."""
    if LIST_ITEM.match(text) or text.lstrip().startswith(("|", ">", "<", "```", "~~~")):
        return False
    is_indented = text[0] in " \t"
    if is_entry:
        if not links or _DASH_HOOK.match(text, links[0].end):
            return False
        return bool(_SEE.search(f"{above.rstrip()} ")) or (is_indented and above.rstrip()[-1] not in "·•|:")
    return is_indented or text[0].islower() or (above.rstrip().endswith(_UNFINISHED) and bool(LIST_ITEM.match(above)))


HOOK_LIMIT = 150
STARS = lazy_pattern(r"((?:⭐\ufe0f?)+)\s?(?:(READ\sFIRST|ACTIVE|PREF|FEEDBACK)\b:?)?\s*")
# A name in capitals that opens a sentence, as in "CLAUDE.md has the rest", is spoken of and not listed.
_BARE_NAME = lazy_pattern(
    r"\s*(?:[-*+|]|\d+[.)])\s+\**(?:⭐[⭐\ufe0fA-Z ]{0,16}:? )?[*`]*(?![A-Z_]+\.md[*`]* [a-z])([\w./-]+\.md)\b[*`]*"
)
_ANY_POINTER = lazy_pattern(r"\s*(?:[-*+|]|\d+[.)])\s+\W{0,8}\[[^\]]*\]\(")
_SEPARATOR = lazy_pattern(r"[*_`]*\s*(?:[—–:|]|-{1,2}(?=\s))?\s*")
_CELL = lazy_pattern(r"((?:\\.|[^|])*)\|")
_RULE = lazy_pattern(r"[\s|:*_=-]*")
_BLOCK_MARK = lazy_pattern("```|~~~|<!--|-->")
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
    """One line, or one entry on it. Offsets are columns; for a heading, `title` is its text.

    A line that an entry shares with others has `parts`, one for each entry, and itself describes the first.
    """

    text: str
    kind: LineKind
    links: tuple[Link, ...] = ()
    title: str = ""
    hook: str = ""
    hook_start: int = 0
    priority: Priority | None = None
    start: int = 0
    end: int = 0
    parts: tuple["IndexLine", ...] = ()

    @property
    def entries(self) -> tuple["IndexLine", ...]:
        """Each has only its own links, and the first of those is what it points at."""
        return self.parts or ((self,) if self.kind is LineKind.ENTRY and self.links else ())

    @property
    def is_row(self) -> bool:
        return self.text.lstrip().startswith("|")


_CONTINUED_AS = {
    LineKind.ENTRY: LineKind.WRAPPED,
    LineKind.WRAPPED: LineKind.WRAPPED,
    LineKind.CONTENT: LineKind.CONTENT,
}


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
        below = lines[n + 1] if n + 1 < len(lines) else line
        if n and line.kind in (LineKind.CONTENT, LineKind.ENTRY) and (kind := _continued_as(lines[n - 1], line)):
            lines[n] = IndexLine(line.text, kind, line.links)
        elif line.kind is LineKind.CONTENT and "|" in line.text and below.kind is LineKind.FRAME and "|" in below.text:
            lines[n] = line._replace(kind=LineKind.FRAME)
    return tuple(lines)


def reparse_index(
    old: tuple[IndexLine, ...], old_text: str, text: str, after: list[str], same: tuple[int, int]
) -> tuple[IndexLine, ...]:
    """The same as `parse_index(text)`, whose lines are `after`. Only what is near the change from `old` is read.

    `same` is how many lines are unchanged at the start and at the end.
    """
    same_start, same_end = same
    first = next((n for n in reversed(range(same_start)) if _stands_alone(old[n])), None)
    end = next((n + 1 for n in range(len(old) - same_end, len(old)) if _stands_alone(old[n])), len(old))
    if first is None or parse_header(text) != parse_header(old_text):
        return parse_index(text)
    changed = after[first : end + len(after) - len(old)]
    if _BLOCK_MARK.search("\n".join([*(line.text for line in old[first:end]), *changed])):
        return parse_index(text)
    return old[:first] + parse_index("\n".join([*changed, ""])) + old[end:]


def _stands_alone(line: IndexLine) -> bool:
    """Whether it is outside any code or comment, and reads the same whatever is around it."""
    return line.kind is LineKind.HEADING or (line.kind is LineKind.ENTRY and line.text.startswith("- "))


def _continued_as(above: IndexLine, line: IndexLine) -> LineKind | None:
    is_entry = line.kind is LineKind.ENTRY
    if (is_entry and line.text.startswith("- ")) or above.is_row:
        return None
    kind = _CONTINUED_AS.get(above.kind)
    if kind and (is_entry or kind is LineKind.WRAPPED):
        return kind if continues(above.text, line.text, line.links, is_entry=is_entry) else None
    return None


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
    parsed = _parse_line(bare)
    return parsed._replace(text=line, parts=tuple(part._replace(text=line) for part in parsed.parts))


# After a change to an index, nearly every line is as it was.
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
        spans = [(0, len(text))] if text.lstrip().startswith("|") else entry_spans(text, links)
        parts = tuple(_entry(text, links, *span) for span in spans)
        marker = LIST_ITEM.match(text)
        is_shared = len(parts) > 1 or bool(text[marker.end() if marker else 0 : parts[0].start].strip())
        return parts[0]._replace(links=links, parts=parts) if is_shared else parts[0]
    if not links and _ANY_POINTER.match(text):
        return IndexLine(text, LineKind.ENTRY)
    return IndexLine(text, LineKind.FRAME if _RULE.fullmatch(text) else LineKind.CONTENT, links)


def _entry(text: str, links: tuple[Link, ...], start: int, end: int) -> IndexLine:
    own = tuple(link for link in links if start <= link.start < end)
    first = own[0]
    separator = _SEPARATOR.match(text, first.end, end)
    hook_start = separator.end() if separator else first.end
    title, priority = first.label or first.target, None
    if "⭐" in text and (stars := STARS.search(text, start, first.end)):
        title, priority = STARS.sub("", title, count=1), _priority(stars)
    hook = text[hook_start:end].rstrip(" \t|" if text.lstrip().startswith("|") else None)
    return IndexLine(text, LineKind.ENTRY, own, title, hook, hook_start, priority, start, end)


def _leads(text: str, links: tuple[Link, ...]) -> bool:
    listed = text.lstrip().startswith("|") or LIST_ITEM.match(text)
    if links[0].start > 12 and text.lstrip()[0] != "|" and is_citation(text, links[0]):
        return False
    if links[0].start <= (_LONGEST_PREFIX if listed else 3):
        return True
    return bool(listed) and len(text) < 200 and not text[links[-1].end :].strip(" .)|")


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
    """Never cut, since a hook's warning often comes last."""
    return as_inert_text(text)


def format_entry(title: str, target: str, hook: str, priority: Priority | None = None) -> str:
    link = format_link(title, target, priority)
    return f"- {link} — {format_hook(hook)}" if hook.strip() else f"- {link}"


def with_priority(line: IndexLine, priority: Priority | None) -> str:
    first = line.links[0]
    head, tail = line.text[: first.end], line.text[first.end :]
    if stars := STARS.search(head, line.start):
        return head[: stars.start()] + (f"{priority}: " if priority else "") + head[stars.end() :] + tail
    if priority is None:
        return line.text
    labelled = first.kind == "markdown" and line.text[first.start] == "["
    at = first.start + 1 if labelled else len(head[: first.start].rstrip("`"))
    return f"{line.text[:at]}{priority}: {line.text[at:]}"


def with_hook(line: IndexLine, hook: str) -> str:
    if line.is_row:
        return _with_hook_cell(line, hook.replace("|", "\\|"))
    if not line.hook:
        end = line.end or len(line.text)
        return f"{line.text[:end].rstrip(' —–:-')} — {hook}{line.text[end:]}"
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
