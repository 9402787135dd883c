"""What an index holds: which memories it reaches, how much of it loads, and the words of a new entry."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import TYPES, Document, Role, Settings, Snapshot, path_from
from memtend_engine.model.snapshot import from_the_files
from memtend_engine.store.resolving import resolver
from memtend_engine.text.context import first_statement
from memtend_engine.text.index import IndexLine, LineKind, Priority, format_entry
from memtend_engine.text.index_lines import hook_at
from memtend_engine.text.language import is_surely_english, may_give_orders
from memtend_engine.text.links import MENTION, Link
from memtend_engine.text.sentences import find_sentences
from memtend_engine.text.words import counted, fold, shorten, utf16_length


class Pointer(NamedTuple):
    """One link in an index. `target` is None where it is dead. `line` is just the entry, where several share one."""

    index_path: str
    number: int
    line: IndexLine
    link: Link
    target: str | None

    @property
    def is_own_entry(self) -> bool:
        """Whether the entry exists to point at this target."""
        return self.line.kind is LineKind.ENTRY and self.link is self.line.links[0]


def pointers_in(snapshot: Snapshot, index: Document) -> Iterator[Pointer]:
    resolve = resolver(snapshot).resolve
    for number, line in enumerate(index.index_lines, 1):
        for part in line.parts or (line,):
            for link in part.links:
                yield Pointer(index.path, number, part, link, resolve(index, link))


@from_the_files
def pointers(snapshot: Snapshot) -> list[Pointer]:
    indexes = sorted(snapshot.with_role(Role.INDEX), key=lambda index: index.is_topic_page)
    return [pointer for index in indexes for pointer in pointers_in(snapshot, index)]


@from_the_files
def entries(snapshot: Snapshot) -> dict[str, Pointer]:
    """For each file that an index links to, its first entry of its own, else its first mention."""
    found: dict[str, Pointer] = {}
    for pointer in pointers(snapshot):
        if pointer.target:
            first = found.setdefault(pointer.target, pointer)
            if first is not pointer and pointer.is_own_entry and not first.is_own_entry:
                found[pointer.target] = pointer
    return found


@from_the_files
def unlinked_names(snapshot: Snapshot) -> list[Pointer]:
    """The Markdown files that an index names in plain text or backticks. Each link spans only the name."""
    found = []
    resolve = resolver(snapshot).resolve
    for index in snapshot.with_role(Role.INDEX):
        for number, line in enumerate(index.index_lines, 1):
            if line.kind is LineKind.HIDDEN or line.text.count(".md") <= sum(".md" in k.target for k in line.links):
                continue
            for name in MENTION.finditer(line.text):
                if not any(link.start <= name.start() < link.end for link in line.links):
                    link = Link("markdown", name[0], "", "", *name.span(), name.start(), 1)
                    found.append(Pointer(index.path, number, line, link, resolve(index, link)))
    return found


@from_the_files
def indexed(snapshot: Snapshot) -> frozenset[str]:
    """Linked, or named in plain text, which an agent follows just as well."""
    named = {pointer.target for pointer in unlinked_names(snapshot) if pointer.target}
    return frozenset(named.union(entries(snapshot)))


def whole_hook(snapshot: Snapshot, pointer: Pointer) -> str:
    """With the lines that the entry wraps onto."""
    lines = snapshot.documents[pointer.index_path].index_lines
    return hook_at(lines, pointer.number - 1, pointer.line)


def priority_of(snapshot: Snapshot, path: str) -> Priority | None:
    entry = entries(snapshot).get(path)
    return entry.line.priority if entry and entry.is_own_entry else None


INDEX_LINES = 200
INDEX_UNITS = 25_000
NEARLY_FULL = 0.9
USUAL_TARGET = 60
"""In percent of the limit: where fitting an index aims, unless it is told otherwise."""


class IndexLoad(NamedTuple):
    """`units` are UTF-16 code units. `cut` is the first line of the file that is lost."""

    lines: int
    units: int
    line_limit: int
    unit_limit: int
    cut: int | None
    is_limited: bool = True

    @property
    def share(self) -> float:
        return max(self.lines / self.line_limit, self.units / self.unit_limit)

    @property
    def by_lines(self) -> bool:
        """Whether the line limit is the nearer of the two."""
        return self.lines / self.line_limit >= self.units / self.unit_limit

    def __str__(self) -> str:
        if not self.is_limited:
            return counted(self.lines, "line")
        if self.by_lines:
            return f"{self.lines:,}/{self.line_limit:,} lines"
        return f"{self.units:,}/{self.unit_limit:,} characters"


def is_limited(index: Document) -> bool:
    """The limits are Claude Code's, and Qwen Code has the same."""
    return index.store.harness in (None, "claude-code", "qwen") and not index.store.is_uncut and not index.is_topic_page


@remembered
def ending_size(index: Document) -> int:
    return 2 if b"\r\n" in index.raw else 1


def measure(index: Document, lines: Sequence[IndexLine], settings: Settings) -> IndexLoad:
    line_limit = settings.limits.get("claude-code.index-lines", INDEX_LINES)
    unit_limit = settings.limits.get("claude-code.index-characters", INDEX_UNITS)
    loaded = [(n, line) for n, line in enumerate(lines, 1) if line.kind is not LineKind.HIDDEN]
    filled = [position for position, (_, line) in enumerate(loaded) if line.kind is not LineKind.BLANK]
    loaded = loaded[filled[0] : filled[-1] + 1] if filled else []
    ending, limited = ending_size(index), is_limited(index)
    units, cut = -ending, None
    for count, (number, line) in enumerate(loaded, 1):
        units += utf16_length(line.text) + ending
        if cut is None and (count > line_limit or units > unit_limit):
            cut = number
    return IndexLoad(len(loaded), max(units, 0), line_limit, unit_limit, cut if limited else None, limited)


_LONGEST_HOOK = 300
_LONGEST_TITLE = 80
_CAPITALS_INSIDE = lazy_pattern(r"\b[A-Za-z][a-z]*[A-Z][A-Za-z]*(?:-?\d+(?:\.\d+)*)?\b")


def title_of(memory: Document) -> str:
    name = memory.name
    if " " in name:
        return name
    words = name.replace("_", "-").split("-")
    title = " ".join(words[1:] if words[0] in TYPES and len(words) > 1 else words)
    return title[:1].upper() + title[1:]


def entry_title(memory: Document) -> str:
    """For a new entry: a title that the author wrote, else the name, spelled as the description spells its words."""
    opening = memory.sections[0] if memory.sections else None
    is_title = opening and opening.level == 1 and memory.body.lstrip().startswith("# ")
    written = (memory.header.get("title"), memory.name, opening.title if opening and is_title else "")
    if title := next((title for title in written if " " in title and len(title) <= _LONGEST_TITLE), None):
        return title
    if " " in memory.name:
        return memory.name
    spelled = {fold(word).replace("-", ""): word for word in _CAPITALS_INSIDE.findall(memory.description)}
    return " ".join(spelled.get(word.lower(), word) for word in title_of(memory).split())


def hook_of(memory: Document) -> str:
    """Of a long description, the opening sentences, unless the rest may warn. A sentence of it is never cut."""
    description = memory.description
    if len(description) <= _LONGEST_HOOK:
        return description or shorten(first_statement(memory.body), _LONGEST_HOOK)
    end = max((sentence.end for sentence in find_sentences(description) if sentence.end <= _LONGEST_HOOK), default=0)
    is_spare = end and is_surely_english(description) and not may_give_orders(description[end:])
    return description[:end] if is_spare else description


def has_long_hook(memory: Document) -> bool:
    return len(hook_of(memory)) > _LONGEST_HOOK


def entry_size(memory: Document) -> int:
    """The characters that a new entry for it would take."""
    return utf16_length(format_entry(entry_title(memory), path_from(memory.store.path, memory.path), hook_of(memory)))
