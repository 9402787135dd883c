"""Edits to an index. Each touches only its own entry: an index is never regenerated."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import repeat
from operator import attrgetter

from memtend_engine.errors import Refusal
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import TYPES, Document, Role, Snapshot, StoreKind, joined, path_from
from memtend_engine.plans import Edits
from memtend_engine.store.index_entries import entry_title, hook_of, measure
from memtend_engine.store.index_places import (
    OTHERS_HEADING,
    below_pinned,
    index_sections,
    place_for,
    would_colour,
)
from memtend_engine.store.resolving import resolver
from memtend_engine.text.index import (
    IndexLine,
    LineKind,
    Priority,
    format_entry,
    format_hook,
    format_link,
    rank,
    with_hook,
    with_priority,
)
from memtend_engine.text.index_lines import (
    Cut,
    after_cut,
    alone,
    block_end,
    cited_in,
    cut_entry,
    entry_end,
    indent,
    is_in_bare_list,
    is_numbered,
    shared_without,
    wrapped_lines,
)
from memtend_engine.text.lines import append_block, insert_lines, join_like, margin, replace_lines, splice
from memtend_engine.text.links import Link, as_words, unquote_target

_MARKER = lazy_pattern(r"(?:[*+]|\d+[.)])(?= )")


def index_for(edits: Edits, path: str) -> Document | None:
    """The topic page that alone has an entry for `path`, else the index of its store."""
    found = indexes_for(edits, path)
    listing = (index for index in found if found[1:] and placed_entries(edits, index, path))
    return next(listing, None) or next((index for index in found if not index.is_topic_page), None)


def indexes_for(edits: Edits, path: str) -> list[Document]:
    """The index and topic pages of the store that holds `path`, which may have been deleted by an earlier edit."""
    store = (edits.find(path) or edits.snapshot.require(path)).store
    paths = dict.fromkeys([store.index_path, *(page.path for page in edits.snapshot.indexes_of(store))])
    return [*filter(None, map(edits.find, paths))] if store.kind is StoreKind.FACTS else []


def leads_to(edits: Edits, index: Document, link: Link, path: str) -> bool:
    snapshot = edits.snapshot
    spelt = _spelt(index.folder, link.target) if link.kind == "markdown" else None
    if spelt == path:
        return True
    is_plainly_another = spelt in snapshot.documents and spelt not in snapshot.aliases
    return not is_plainly_another and resolver(snapshot).resolve(index, link) == path


@lru_cache(maxsize=1 << 16)
def _spelt(folder: str, target: str) -> str | None:
    return None if target.startswith("~") else joined(folder, unquote_target(target))


@lru_cache(maxsize=1 << 16)
def _only_target(folder: str, links: tuple[Link, ...]) -> str | None:
    return _spelt(folder, links[0].target) if len(links) == 1 and links[0].kind == "markdown" else None


def _lines_that_may_lead_to(snapshot: Snapshot, index: Document, path: str) -> list[int]:
    """Not those whose one link plainly names another file. A bulk fix asks this of a long index for each edit."""
    others = set(snapshot.documents).difference(snapshot.aliases, [path])
    targets = map(_only_target, repeat(index.folder), map(attrgetter("links"), index.index_lines))
    return [n for n, target in enumerate(targets) if target not in others]


Placed = tuple[int, IndexLine]
"""An entry, and the position of its line from 0."""


def placed_entries(edits: Edits, index: Document, path: str) -> list[Placed]:
    """The entries that exist to point at `path`."""
    return [
        (n, entry)
        for n in _lines_that_may_lead_to(edits.snapshot, index, path)
        for entry in index.index_lines[n].entries
        if leads_to(edits, index, entry.links[0], path)
    ]


def add_entry(edits: Edits, path: str, priority: Priority | None = None, title: str | None = None) -> None:
    """Give a memory its line, creating the index if the store has none."""
    memory = edits.document(path)
    store = memory.store
    if store.kind is not StoreKind.FACTS or not (memory.role is Role.MEMORY or memory.is_topic_page):
        raise Refusal(f"{edits.short(path)} is not the kind of file that an index lists")
    if not edits.find(store.index_path):
        edits.create(store.index_path, "", Role.INDEX, store)
    index = edits.document(store.index_path)
    target, title = path_from(store.path, path), title or entry_title(memory)
    entry = format_entry(title, target, hook_of(memory), priority)
    at = place_for(edits, index, memory, priority, entry)
    if at is None:
        edits.write(index.path, _with_new_list(edits, index, memory, entry))
        return
    model = next((line for line in index.index_lines[max(at - 1, 0) : at + 1] if line.kind is LineKind.ENTRY), None)
    if model and model.is_row and model.links:
        entry = _table_row(model, format_link(title, target, priority), memory)
    elif model and (marker := _MARKER.match(model.text)):
        entry = marker[0] + entry[1:]
    edits.write(index.path, insert_lines(index.text, at + 1, [entry]))


def _with_new_list(edits: Edits, index: Document, memory: Document, entry: str) -> str:
    """At the end, under a heading of its own if need be. Where that would not load, above the other sections."""
    last = index_sections(index.index_lines)[-1]
    if not (last.entries or would_colour(index, last, memory, None)):
        return append_block(index.text, entry)
    first = next(section for section in index.sections if section.level > 1)
    text = append_block(index.text, new := f"## {OTHERS_HEADING}\n\n{entry}")
    is_cut = first.level == 2 and measure(index, index.with_text(text).index_lines, edits.snapshot.settings).cut
    return insert_lines(index.text, first.line, [*new.split("\n"), ""]) if is_cut else text


def _table_row(model: IndexLine, link: str, memory: Document) -> str:
    cells = [cell.strip() for cell in model.text.strip().strip("|").split("|")]
    linked = min(model.text.count("|", 0, model.links[0].start) - 1, len(cells) - 1)
    row = [memory.type if cell.lower() in TYPES else "" for cell in cells]
    others = [n for n in range(len(cells)) if n != linked and not row[n]]
    if others:
        row[max(others, key=lambda n: len(cells[n]))] = format_hook(hook_of(memory))
    row[linked] = link
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"


def remove_entries(edits: Edits, path: str) -> None:
    """Take a memory out of its index, before or after deleting it."""
    for index in indexes_for(edits, path):
        remove_links(edits, index.path, partial(leads_to, edits, index, path=path))


def remove_links(edits: Edits, index_path: str, unwanted: Callable[[Link], bool]) -> None:
    """An entry goes with its hook. Where the file is only cited, the link becomes its label and the prose stays."""
    index = edits.document(index_path)
    lines = without_entries(edits.snapshot, index, unwanted)
    kept = [line.text for line in lines]
    for n in _holding(lines, unwanted):
        kept[n] = splice(kept[n], [(link.start, link.end, as_words(link)) for link in filter(unwanted, lines[n].links)])
    edits.write(index_path, join_like(index.text, kept))


def _holding(lines: tuple[IndexLine, ...], wanted: Callable[[Link], bool]) -> list[int]:
    return sorted({n for n, line in enumerate(lines) for link in line.links if wanted(link)})


def without_entries(
    snapshot: Snapshot,
    index: Document,
    unwanted: Callable[[Link], bool],
    before_cut: Callable[[tuple[IndexLine, ...], Placed, Cut], object] | None = None,
    *,
    with_details: bool = False,
) -> tuple[IndexLine, ...]:
    """The index's lines less the entries whose link is `unwanted`. No other memory loses its only link."""
    lines, resolve = index.index_lines, resolver(snapshot).resolve

    def is_needed(link: Link) -> bool:
        target = resolve(index, link)
        if target not in snapshot.documents or unwanted(link):
            return False
        return sum(resolve(index, other) == target for line in lines for other in line.links) < 2

    for n in reversed(_holding(lines, unwanted)):
        while n < len(lines) and (entry := next((e for e in lines[n].entries[::-1] if unwanted(e.links[0])), None)):
            cut = cut_entry(lines, n, entry, is_needed, with_details=with_details)
            if before_cut:
                before_cut(lines, (n, entry), cut)
            lines = after_cut(lines, cut)
    return lines


def own_entry(edits: Edits, path: str) -> tuple[Document, int, IndexLine]:
    """A memory's index, and its first entry there with the position of its line."""
    index = index_for(edits, path)
    found = placed_entries(edits, index, path) if index else []
    if not index or not found:
        raise Refusal(f"{edits.short(path)} has no index line of its own")
    return index, *found[0]


def _on_its_own_line(edits: Edits, path: str) -> tuple[Document, int]:
    """An entry that shares its line first gets one of its own, just below."""
    index, n, entry = own_entry(edits, path)
    lines = index.index_lines
    if not lines[n].parts:
        return index, n
    end = block_end(lines, n)
    rest = [*shared_without(lines, n, entry), *index.lines[entry_end(lines, n) : end]]
    edits.write(index.path, replace_lines(index.text, n + 1, end, [*rest, *alone(lines, n, entry)]))
    return edits.document(index.path), n + len(rest)


def has_entry(edits: Edits, path: str) -> bool:
    index = index_for(edits, path)
    return bool(index and placed_entries(edits, index, path))


def set_hook(edits: Edits, path: str, hook: str) -> None:
    """Where the old hook held the only link to another memory, the new one ends with that link."""
    index, n, entry = own_entry(edits, path)
    if is_in_bare_list(index.index_lines[n], entry):
        _on_its_own_line(edits, path)
        index, n, entry = own_entry(edits, path)
    lines, resolve = index.index_lines, resolver(edits.snapshot).resolve
    hook = format_hook(hook)
    if not entry.is_row and (cited := cited_in(lines, n, entry)):
        counts = Counter(resolve(index, link) for line in lines for link in line.links)
        only = [text for link, text in cited if (target := resolve(index, link)) and counts[target] == 1]
        hook += f" (see {', '.join(only)})" if only else ""
    last = n + 1 + len(wrapped_lines(lines, n, entry))
    edits.write(index.path, replace_lines(index.text, n + 1, last, [with_hook(entry, hook)]))


def set_priority(edits: Edits, path: str, priority: Priority | None) -> None:
    """Change the stars, and move the entry to where its new rank belongs. A numbered step stays in its place."""
    if not has_entry(edits, path):
        add_entry(edits, path, priority)
        return
    if own_entry(edits, path)[2].priority is priority is None:
        return
    index, n = _on_its_own_line(edits, path)
    lines = index.index_lines
    edits.write(index.path, replace_lines(index.text, n + 1, n + 1, [with_priority(lines[n], priority)]))
    if priority and index.is_topic_page and not lines[n].is_row:
        _lift(edits, edits.document(index.path), n, edits.document(path), priority)
        return
    filled = [group for group in index_sections(lines) if group.entries]
    group = next((group for group in filled if n in group.entries), None)
    if group is None or is_numbered(lines[n]) or rank(priority) == rank(lines[n].priority):
        return
    if priority and priority.stars > 1 and _same_shape(lines[filled[0].entries[0]], lines[n]):
        group = filled[0]
    group.entries = [other for other in group.entries if other != n]
    if group.entries:
        _move(edits, index.path, n, below_pinned(lines, group, priority))


def _lift(edits: Edits, page: Document, n: int, memory: Document, priority: Priority) -> None:
    """A starred entry is meant to load, so it leaves its topic page for the index."""
    index, end = edits.document(page.store.index_path), block_end(page.index_lines, n)
    own = [text[margin(page.lines[n]) :] for text in page.lines[n:end]]
    at = place_for(edits, index, memory, priority, own[0])
    edits.write(index.path, insert_lines(index.text, (len(index.lines) if at is None else at) + 1, own))
    edits.write(page.path, replace_lines(page.text, n + 1, end, []))


def sink(edits: Edits, path: str) -> None:
    """Stars off, and to the end of the list."""
    index, n = _on_its_own_line(edits, path)
    lines = index.index_lines
    edits.write(index.path, replace_lines(index.text, n + 1, n + 1, [with_priority(lines[n], None)]))
    # A nested entry stays under its parent.
    outer = (m for m in range(n, len(lines)) if lines[m].text.strip() and indent(lines[m]) < indent(lines[n]))
    last = max(m for m in range(n, next(outer, len(lines))) if _are_peers(lines[m], lines[n]))
    _move(edits, index.path, n, block_end(lines, last))


def move_entry(edits: Edits, path: str, steps: int) -> None:
    """Past `steps` other entries: down if positive."""
    index, n = _on_its_own_line(edits, path)
    lines = index.index_lines
    peers = [m for m, line in enumerate(lines) if _are_peers(line, lines[n])]
    other = peers[max(0, min(len(peers) - 1, peers.index(n) + steps))]
    if other == n:
        raise Refusal(f"It is already {'last' if steps > 0 else 'first'} in the index")
    # One step over a heading lands just across it, so that the opposite step returns.
    crosses = abs(steps) == 1 and any(line.kind is LineKind.HEADING for line in lines[min(n, other) : max(n, other)])
    _move(edits, index.path, n, block_end(lines, other) if (steps > 0) != crosses else other)


def _are_peers(line: IndexLine, entry: IndexLine) -> bool:
    return line.kind is LineKind.ENTRY and _same_shape(line, entry) and indent(line) == indent(entry)


def _same_shape(line: IndexLine, other: IndexLine) -> bool:
    return line.is_row == other.is_row


def _move(edits: Edits, index_path: str, n: int, to: int) -> None:
    index = edits.document(index_path)
    end = block_end(index.index_lines, n)
    lines = index.lines
    if to < n:
        edits.write(index_path, join_like(index.text, [*lines[:to], *lines[n:end], *lines[to:n], *lines[end:]]))
    elif to > end:
        edits.write(index_path, join_like(index.text, [*lines[:n], *lines[end:to], *lines[n:end], *lines[to:]]))
